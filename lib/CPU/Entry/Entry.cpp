//===- Entry.cpp - The function that the runtime calls --------------------===//

#include "Dispatch.h"
#include "Fields.h"
#include "weft/Analysis/Footprint.h"
#include "weft/CPU/Entry/Passes.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/CPU/Prepare/Atomics.h"
#include "weft/IR/Descriptor.h"
#include "weft/IR/PlanChoices.h"
#include "weft/Transforms/Building.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace weft;

namespace {
/// Emits one variant's loop over the groups, into the entry.
class GroupLoop {
public:
  GroupLoop(IRBuilderBase &B, Function &Kernel)
      : B(B), Kernel(Kernel), V(getVariant(Kernel)),
        Entry(*B.GetInsertBlock()->getParent()),
        Args(getEntryParam(Entry, EntryParam::Args)),
        Geometry(getEntryParam(Entry, EntryParam::Geometry)),
        Groups(getEntryParam(Entry, EntryParam::Groups)),
        Arena(getEntryParam(Entry, EntryParam::Arena)) {}
  void emit();

private:
  void loadArguments();
  void placeVariables();
  Value *getGroupsPerBox(unsigned Dim);
  Value *emitExtent(unsigned Dim, Value *Group, Value *Step, Value *End);
  void emitBox();

  IRBuilderBase &B;
  Function &Kernel;
  Variant V;
  Function &Entry;
  Value *Args, *Geometry, *Groups, *Arena;
  SmallVector<Value *> Values;
  bool HasPerItemStorage = hasPerItemStorage(Kernel);
  Value *LocalBegin = nullptr, *LocalEnd = nullptr;
  std::array<PHINode *, 3> FirstGroup;
  std::array<Value *, 3> Extents;
};
} // namespace

void GroupLoop::loadArguments() {
  Signature Sig = getSignature(Kernel);
  for (auto [Arg, Param] : zip(Kernel.args(), Sig.Params)) {
    if (Arg.hasByValAttr() && Sig.ArgsSize > MaxStackBytes) {
      Values.push_back(B.CreatePtrAdd(Args, B.getInt64(Param.Offset)));
    } else if (Arg.hasByValAttr()) {
      // The block is less aligned than a struct may ask to be.
      auto *Copy = new AllocaInst(Arg.getParamByValType(), 0, Param.Name,
                                  Entry.getEntryBlock().begin());
      Copy->setAlignment(
          std::max(Copy->getAlign(), Arg.getParamAlign().valueOrOne()));
      B.CreateMemCpy(Copy, Copy->getAlign(),
                     B.CreatePtrAdd(Args, B.getInt64(Param.Offset)), Align(1),
                     Param.Size);
      Values.push_back(Copy);
    } else if (Param.Kind == WEFT_PARAM_LOCAL) {
      Values.push_back(B.CreateInBoundsPtrAdd(
          Arena, loadField(B, B.getInt64Ty(), Args, Param.Offset), Param.Name));
    } else {
      Values.push_back(
          loadField(B, Arg.getType(), Args, Param.Offset, Param.Name));
    }
  }
}

void GroupLoop::placeVariables() {
  ArenaLayout Layout = emitArenaLayout(B, Kernel);
  Value *Dynamic = loadField(B, B.getInt64Ty(), Geometry,
                             offsetof(weft_geometry, dynamic_local_offset));
  LocalBegin = Layout.LocalBegin;
  LocalEnd = B.CreateAdd(
      Dynamic, loadField(B, B.getInt64Ty(), Geometry,
                         offsetof(weft_geometry, dynamic_local_bytes)));
  SmallVector<GlobalVariable *> Variables = getLocalVariables(Kernel);
  convertUsersOfConstantsToInstructions(to_vector_of<Constant *>(Variables),
                                        &Kernel);
  for (GlobalVariable *GV : Variables) {
    Value *Address = B.CreateInBoundsPtrAdd(
        Arena, isDynamicLocalVariable(GV) ? Dynamic : Layout.Offsets[GV],
        GV->getName());
    GV->replaceUsesWithIf(Address, [&](Use &U) {
      auto *User = dyn_cast<Instruction>(U.getUser());
      return User && User->getFunction() == &Kernel;
    });
  }
}

Value *GroupLoop::getGroupsPerBox(unsigned Dim) {
  if (!V.Merged[Dim] || (HasPerItemStorage && Dim > 0))
    return B.getInt64(1);
  Value *Items = createEnqueuedSize(B, V, Dim);
  if (!HasPerItemStorage)
    return B.CreateUDiv(B.getInt64(MaxMergedExtent), Items);
  for (unsigned Other : {1, 2})
    Items = B.CreateMul(Items, createEnqueuedSize(B, V, Other));
  return B.CreateUDiv(B.getInt64(WEFT_MAX_GROUP_ITEMS), Items);
}

void GroupLoop::emitBox() {
  auto IsInArena = [&](IRBuilderBase &Here, Value *Ptr, Value *Begin,
                       Value *End) {
    Value *Offset = Here.CreatePtrDiff(Here.getInt8Ty(), Ptr, Arena);
    return Here.CreateAnd(Here.CreateICmpUGE(Offset, Begin),
                          Here.CreateICmpULT(Offset, End));
  };
  replaceMarkers(
      Kernel, [&](IRBuilderBase &Here, Marker Kind, CallInst &Call) -> Value * {
        if (Kind == Marker::GroupId)
          return Here.CreateTrunc(FirstGroup[getDimension(Call)],
                                  Call.getType());
        if (Kind == Marker::LocalSize)
          return Extents[getDimension(Call)];
        if (Kind != Marker::IsLocal && Kind != Marker::IsPrivate)
          return nullptr;
        Value *Ptr = Call.getArgOperand(0);
        if (Kind == Marker::IsLocal)
          return IsInArena(Here, Ptr, LocalBegin, LocalEnd);
        Value *IsPrivate = IsInArena(Here, Ptr, Here.getInt64(0), LocalBegin);
        for (auto [Param, Start] : zip_equal(Kernel.args(), Values))
          if (Param.hasByValAttr())
            IsPrivate = Here.CreateOr(
                IsPrivate,
                Here.CreateICmpULT(
                    Here.CreatePtrDiff(Here.getInt8Ty(), Ptr, Start),
                    Here.getInt64(Param.getPassPointeeByValueCopySize(
                        Entry.getDataLayout()))));
        return IsPrivate;
      });
  moveBody(B, Kernel, Values);
}

/// The items that the box at \p Group has in \p Dim, as i32.
Value *GroupLoop::emitExtent(unsigned Dim, Value *Group, Value *Step,
                             Value *End) {
  Value *Size = createEnqueuedSize(B, V, Dim), *Extent = Size;
  if (V.Merged[Dim])
    Extent =
        B.CreateNUWMul(Size, B.CreateBinaryIntrinsic(Intrinsic::umin, Step,
                                                     B.CreateSub(End, Group)));
  if (!V.has(WEFT_FACT_WHOLE_GROUPS))
    Extent = B.CreateBinaryIntrinsic(
        Intrinsic::umin, Extent,
        B.CreateSub(createMarker(B, Marker::GlobalSize, Dim),
                    B.CreateMul(Group, Size)));
  return B.CreateTrunc(Extent, B.getInt32Ty());
}

/// One loop counts through the boxes as an odometer does. In a nest of three,
/// each index of the kernel would be a recurrence of all three, and LLVM would
/// spend a large part of its time on those.
void GroupLoop::emit() {
  loadArguments();
  placeVariables();
  std::array<Value *, 3> Begins, Ends, Steps;
  for (unsigned Dim : seq(3)) {
    auto Load = [&](uint64_t Offset) {
      return loadField(B, B.getInt64Ty(), Groups, Offset + 8 * Dim);
    };
    Begins[Dim] = Load(offsetof(weft_group_range, begin));
    Ends[Dim] = Load(offsetof(weft_group_range, end));
    Steps[Dim] = getGroupsPerBox(Dim);
  }

  BasicBlock *Before = B.GetInsertBlock();
  auto *Header = BasicBlock::Create(B.getContext(), "box", &Entry);
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  for (unsigned Dim : seq(3)) {
    FirstGroup[Dim] =
        B.CreatePHI(B.getInt64Ty(), 2, "group." + Twine("xyz"[Dim]));
    FirstGroup[Dim]->addIncoming(Begins[Dim], Before);
  }
  for (unsigned Dim : seq(3))
    Extents[Dim] = emitExtent(Dim, FirstGroup[Dim], Steps[Dim], Ends[Dim]);
  if (V.Linear)
    Extents[0] = B.CreateMul(Extents[0], B.CreateMul(Extents[1], Extents[2]));
  emitBox();

  Value *Carries = B.getTrue();
  for (unsigned Dim : seq(3)) {
    Value *Next = B.CreateNUWAdd(
        FirstGroup[Dim], B.CreateSelect(Carries, Steps[Dim], B.getInt64(0)));
    Carries = B.CreateICmpUGE(Next, Ends[Dim]);
    FirstGroup[Dim]->addIncoming(B.CreateSelect(Carries, Begins[Dim], Next),
                                 B.GetInsertBlock());
  }
  auto *Done = BasicBlock::Create(B.getContext(), "box.done", &Entry);
  B.CreateCondBr(Carries, Done, Header);
  B.SetInsertPoint(Done);
}

static Function *createFunction(Function &Kernel, Type *Result,
                                ArrayRef<StringRef> Params, const Twine &Name) {
  SmallVector<Type *> Types(Params.size(),
                            PointerType::get(Kernel.getContext(), 0));
  Function *F =
      Function::Create(FunctionType::get(Result, Types, /*isVarArg=*/false),
                       GlobalValue::InternalLinkage, Name, Kernel.getParent());
  for (auto [Arg, ParamName] : zip(F->args(), Params)) {
    Arg.setName(ParamName);
    Arg.addAttr(Attribute::NoAlias);
  }
  for (Attribute Attr : Kernel.getAttributes().getFnAttrs())
    if (Attr.isStringAttribute()
            ? !Attr.getKindAsString().starts_with("weft-")
            : Attr.hasAttribute(Attribute::SanitizeAddress) ||
                  Attr.hasAttribute(Attribute::SanitizeThread))
      F->addFnAttr(Attr);
  F->setDoesNotThrow();
  F->setUWTableKind(UWTableKind::Default);
  BasicBlock::Create(F->getContext(), "entry", F);
  return F;
}

static Function *emitArenaSize(ArrayRef<Function *> Variants,
                               const Function &Entry) {
  IRBuilder<> B(Variants.front()->getContext());
  Function *F = createFunction(*Variants.front(), B.getInt64Ty(), {"geometry"},
                               getArenaSizeName(Entry));
  B.SetInsertPoint(&F->getEntryBlock());
  Value *Size = B.getInt64(0);
  for (Function *Kernel : Variants)
    Size = B.CreateBinaryIntrinsic(Intrinsic::umax, Size,
                                   emitArenaLayout(B, *Kernel).Size);
  B.CreateRet(Size);
  loadMarkers(*F, F->getArg(0));
  return F;
}

static Function *createEntry(Function &Kernel, const Twine &Name) {
  return createFunction(Kernel, Type::getVoidTy(Kernel.getContext()),
                        {"args", "geometry", "groups", "arena"}, Name);
}

/// Moves \p Kernel into \p Entry, which is empty.
static void fillEntry(Function &Entry, Function &Kernel, const Lowering &With) {
  makeEntry(Entry);
  Entry.setSubprogram(Kernel.getSubprogram());
  // This is what keeps LLVM's vectorizers away, here and in Clang's pipeline.
  if (With.getForcedWidth() == 1)
    Entry.addFnAttr(Attribute::NoImplicitFloat);
  IRBuilder<> B(&Entry.getEntryBlock());
  GroupLoop(B, Kernel).emit();
  B.CreateRetVoid();
  loadMarkers(Entry, getEntryParam(Entry, EntryParam::Geometry));
  lowerOwnAtomics(Entry);
}

/// The first of \p Variants is the one for the usual launch.
static void emitEntry(ArrayRef<Function *> Variants, const Lowering &With) {
  Function &Kernel = *Variants.front();
  Module &M = *Kernel.getParent();
  Signature Sig = getSignature(Kernel);
  KernelSummary Summary = getRecordedSummary(Kernel);
  KernelCode Code;
  Code.Footprint = getRecordedFootprint(Kernel);
  Code.CPUFeatures = getRequiredFeatures(With.Machine);
  // The runtime shares out the groups without knowing which variant will run.
  for (Function *Each : Variants) {
    Summary.Flags |= getRecordedSummary(*Each).Flags &
                     (WEFT_KERNEL_LONG_RANGES | WEFT_KERNEL_COSTLY_CALLS);
    for (unsigned Dim : seq(3))
      if (getVariant(*Each).Merged[Dim])
        Code.Step[Dim] = std::max(Code.Step[Dim], getStepItems(*Each)[Dim]);
  }
  Code.Entry = createEntry(Kernel, Sig.Name + ".entry");
  Code.ArenaSize = emitArenaSize(Variants, *Code.Entry);

  // Each variant has a function of its own, since LLVM takes more than linear
  // time in a function's size.
  SmallVector<VariantEntry> Entries;
  for (auto [Index, Each] : enumerate(Variants))
    Entries.push_back(
        {Each, Variants.size() == 1
                   ? Code.Entry
                   : createEntry(*Each, Code.Entry->getName() + Twine(Index))});
  if (Variants.size() > 1)
    emitDispatch(*Code.Entry, Entries);
  for (auto [Each, Entry] : Entries)
    fillEntry(*Entry, *Each, With);
  emitDescriptor(M, Sig, Summary, Code);
}

void weft::emitEntries(Module &M, const Lowering &With) {
  MapVector<CachedHashString, SmallVector<Function *, 2>> ByName;
  for (Function *Kernel : getKernels(M))
    ByName[CachedHashString(getSignature(*Kernel).Name)].push_back(Kernel);
  for (auto &Variants : make_second_range(ByName))
    emitEntry(Variants, With);

  for (GlobalVariable &GV : make_early_inc_range(M.globals()))
    if (GV.removeDeadConstantUsers(); isLocalVariable(&GV) && GV.use_empty())
      GV.eraseFromParent();
  for (Function &F : make_early_inc_range(M))
    if (getMarker(F) && F.use_empty())
      F.eraseFromParent();
}
