//===- Entry.cpp - The function that the runtime calls --------------------===//

#include "weft/Analysis/Footprint.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/CPU/Prepare/Atomics.h"
#include "weft/CPU/Stages.h"
#include "weft/IR/Descriptor.h"
#include "weft/IR/PlanChoices.h"
#include "weft/Transforms/Building.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace weft;

static Value *loadField(IRBuilderBase &B, Type *Ty, Value *Struct,
                        uint64_t Offset, const Twine &Name = "") {
  LoadInst *Load = B.CreateAlignedLoad(
      Ty, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Struct, Offset),
      commonAlignment(Align(8), Offset), Name);
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

/// Reads what a marker stands for from the geometry, if it is there.
static Value *loadMarker(IRBuilderBase &B, Value *Geometry, Marker Kind,
                         CallInst &Call) {
  auto LoadSize = [&](uint64_t Offset) {
    return B.CreateTrunc(
        loadField(B, B.getInt64Ty(), Geometry, Offset + 8 * getDimension(Call)),
        Call.getType());
  };
  switch (Kind) {
  case Marker::EnqueuedLocalSize:
    return LoadSize(offsetof(weft_geometry, local_size));
  case Marker::GlobalSize:
    return LoadSize(offsetof(weft_geometry, global_size));
  case Marker::GlobalOffset:
    return LoadSize(offsetof(weft_geometry, global_offset));
  case Marker::NumGroups:
    return LoadSize(offsetof(weft_geometry, num_groups));
  case Marker::WorkDim:
    return loadField(B, B.getInt32Ty(), Geometry,
                     offsetof(weft_geometry, work_dim));
  case Marker::WorksetData:
    return B.CreatePtrAdd(Geometry,
                          B.getInt64(offsetof(weft_geometry, workset_data)));
  case Marker::Geometry:
    return Geometry;
  default:
    return nullptr;
  }
}

static void loadMarkers(Function &F, Value *Geometry) {
  replaceMarkers(F, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) {
    return loadMarker(B, Geometry, Kind, Call);
  });
}

namespace {
/// Emits one variant's loops over the groups, into the entry.
class GroupLoops {
public:
  GroupLoops(IRBuilderBase &B, Function &Kernel)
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
  void emitDimension(unsigned Dim);
  void emitBox();

  IRBuilderBase &B;
  Function &Kernel;
  Variant V;
  Function &Entry;
  Value *Args, *Geometry, *Groups, *Arena;
  SmallVector<Value *> Values;
  bool HasPerItemStorage = hasPerItemStorage(Kernel);
  Value *LocalBegin = nullptr, *LocalEnd = nullptr;
  std::array<Value *, 3> FirstGroup, Extents;
};
} // namespace

void GroupLoops::loadArguments() {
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

void GroupLoops::placeVariables() {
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

Value *GroupLoops::getGroupsPerBox(unsigned Dim) {
  if (!V.Merged[Dim] || (HasPerItemStorage && Dim > 0))
    return B.getInt64(1);
  Value *Items = createEnqueuedSize(B, V, Dim);
  if (!HasPerItemStorage)
    return B.CreateUDiv(B.getInt64(MaxMergedExtent), Items);
  for (unsigned Other : {1, 2})
    Items = B.CreateMul(Items, createEnqueuedSize(B, V, Other));
  return B.CreateUDiv(B.getInt64(WEFT_MAX_GROUP_ITEMS), Items);
}

void GroupLoops::emitBox() {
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

void GroupLoops::emitDimension(unsigned Dim) {
  auto Load = [&](uint64_t Offset) {
    return loadField(B, B.getInt64Ty(), Groups, Offset + 8 * Dim);
  };
  Value *Begin = Load(offsetof(weft_group_range, begin));
  Value *End = Load(offsetof(weft_group_range, end));
  Value *Step = getGroupsPerBox(Dim);
  emitLoop(B, Begin, End, Step, "group." + Twine("xyz"[Dim]),
           [&](Value *Group) {
             Value *Size = createEnqueuedSize(B, V, Dim), *Extent = Size;
             if (V.Merged[Dim])
               Extent = B.CreateNUWMul(
                   Size, B.CreateBinaryIntrinsic(Intrinsic::umin, Step,
                                                 B.CreateSub(End, Group)));
             if (!V.has(WEFT_FACT_WHOLE_GROUPS))
               Extent = B.CreateBinaryIntrinsic(
                   Intrinsic::umin, Extent,
                   B.CreateSub(createMarker(B, Marker::GlobalSize, Dim),
                               B.CreateMul(Group, Size)));
             FirstGroup[Dim] = Group;
             Extents[Dim] = B.CreateTrunc(Extent, B.getInt32Ty());
             if (Dim > 0)
               return emitDimension(Dim - 1);
             if (V.Linear)
               Extents[0] =
                   B.CreateMul(Extents[0], B.CreateMul(Extents[1], Extents[2]));
             emitBox();
           });
}

void GroupLoops::emit() {
  loadArguments();
  placeVariables();
  emitDimension(2);
}

static Value *emitIsSuited(IRBuilderBase &B, const Variant &V,
                           Value *Geometry) {
  Value *Facts =
      loadField(B, B.getInt32Ty(), Geometry, offsetof(weft_geometry, facts));
  Value *Suited =
      B.CreateICmpEQ(B.CreateAnd(Facts, V.Facts), B.getInt32(V.Facts), "fast");
  if (!V.WholeSubGroups)
    return Suited;
  return B.CreateAnd(Suited,
                     B.CreateIsNull(B.CreateAnd(createEnqueuedSize(B, V, 0),
                                                V.SubGroupSize - 1)));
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

/// \p Variants is the kernel, and its fallback if it has one.
static void emitEntry(ArrayRef<Function *> Variants, const Lowering &With) {
  Function &Kernel = *Variants.front();
  Module &M = *Kernel.getParent();
  Signature Sig = getSignature(Kernel);
  KernelSummary Summary = getRecordedSummary(Kernel);
  IRBuilder<> B(M.getContext());
  KernelCode Code;
  Code.Footprint = getRecordedFootprint(Kernel);
  Code.CPUFeatures = getRequiredFeatures(With.Machine);
  for (unsigned Dim : seq(3))
    if (getVariant(Kernel).Merged[Dim])
      Code.Step[Dim] = getStepItems(Kernel)[Dim];
  Function *Entry = Code.Entry = createFunction(
      Kernel, B.getVoidTy(), {"args", "geometry", "groups", "arena"},
      Sig.Name + ".entry");
  makeEntry(*Entry);
  Code.ArenaSize = emitArenaSize(Variants, *Entry);
  Entry->setSubprogram(Kernel.getSubprogram());
  // This is what keeps LLVM's vectorizers away, here and in Clang's pipeline.
  if (With.getForcedWidth() == 1)
    Entry->addFnAttr(Attribute::NoImplicitFloat);

  B.SetInsertPoint(&Entry->getEntryBlock());
  Value *Geometry = getEntryParam(*Entry, EntryParam::Geometry);
  emitIf(
      B,
      Variants.size() == 1 ? B.getTrue()
                           : emitIsSuited(B, getVariant(Kernel), Geometry),
      [&] { GroupLoops(B, Kernel).emit(); },
      [&] { GroupLoops(B, *Variants.back()).emit(); });
  B.CreateRetVoid();
  loadMarkers(*Entry, Geometry);
  lowerOwnAtomics(*Entry);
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
