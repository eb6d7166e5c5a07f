//===- Memory.cpp - Address spaces and parameters -------------------------===//
//
// The kernel form has one address space. Here each root of a pointer, a
// parameter or a local variable, gets its true one and a cast to the generic
// one. LLVM's inference then carries the spaces to the loads and stores.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "weft/Transforms/Retype.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;
using NVPTXAS::ADDRESS_SPACE_GLOBAL;
using NVPTXAS::ADDRESS_SPACE_SHARED;

/// PTX allows no more to be declared. The rest must come with the launch.
static constexpr uint64_t MaxStaticShared = 48 << 10;

/// The address at \p Offset in dynamic shared memory.
static Value *addressInArena(IRBuilderBase &B, Value *Offset) {
  Module &M = *B.GetInsertBlock()->getModule();
  constexpr StringLiteral Name = "weft_arena";
  Type *Ty = ArrayType::get(B.getInt8Ty(), 0);
  GlobalVariable *Arena = M.getOrInsertGlobal(Name, Ty, [&] {
    auto *GV = new GlobalVariable(
        M, Ty, /*isConstant=*/false, GlobalValue::ExternalLinkage, nullptr,
        Name, nullptr, GlobalValue::NotThreadLocal, ADDRESS_SPACE_SHARED);
    GV->setAlignment(Align(WEFT_LOCAL_ALIGNMENT));
    return GV;
  });
  return B.CreateAddrSpaceCast(B.CreatePtrAdd(Arena, Offset), B.getPtrTy());
}

/// The runtime aligns each offset, and saying so allows wide accesses.
static Value *alignOffset(IRBuilderBase &B, Value *Offset) {
  return B.CreateAnd(Offset, -uint64_t(WEFT_LOCAL_ALIGNMENT));
}

unsigned weft::placeLocalVariables(Function &Kernel, const Launcher &L) {
  const DataLayout &DL = Kernel.getDataLayout();
  auto GetAlign = [](GlobalVariable *GV) {
    return std::max(GV->getAlign().valueOrOne(), Align(16));
  };
  SmallVector<GlobalVariable *> Variables = getLocalVariables(Kernel);
  DenseMap<GlobalVariable *, uint64_t> Offsets;
  uint64_t Bytes = 0;
  for (GlobalVariable *GV : Variables) {
    if (isDynamicLocalVariable(GV))
      continue;
    Offsets[GV] = alignTo(Bytes, GetAlign(GV));
    Bytes = Offsets[GV] + DL.getTypeAllocSize(GV->getValueType());
  }
  // The tasks of a schedule take turns in one block, so they share one arena.
  bool InArena = L.Task || Bytes > MaxStaticShared - WEFT_LOCAL_ALIGNMENT;

  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (GlobalVariable *GV : Variables) {
    Value *Address;
    if (isDynamicLocalVariable(GV)) {
      Value *Field = B.CreateConstInBoundsGEP1_64(
          B.getInt8Ty(), Kernel.getArg(Kernel.arg_size() - 2),
          offsetof(weft_geometry, dynamic_local_offset));
      Address = addressInArena(
          B, alignOffset(B, B.CreateLoad(B.getInt64Ty(), Field)));
    } else if (InArena) {
      Address = addressInArena(B, B.getInt64(Offsets[GV]));
    } else {
      auto *Shared = new GlobalVariable(
          *Kernel.getParent(), GV->getValueType(), /*isConstant=*/false,
          GlobalValue::InternalLinkage, UndefValue::get(GV->getValueType()),
          GV->getName() + ".shared", nullptr, GlobalValue::NotThreadLocal,
          ADDRESS_SPACE_SHARED);
      Shared->setAlignment(GetAlign(GV));
      Address = B.CreateAddrSpaceCast(Shared, B.getPtrTy());
    }
    // Other kernels may use the variable too, and place it elsewhere.
    convertUsersOfConstantsToInstructions(GV, &Kernel);
    for (Use &U : make_early_inc_range(GV->uses()))
      if (auto *User = dyn_cast<Instruction>(U.getUser()))
        if (User->getFunction() == &Kernel)
          U = Address;
  }
  return InArena ? std::min<uint64_t>(Bytes, UINT32_MAX) : 0;
}

/// The type in which the launcher passes \p Arg.
static Type *getPassedType(const Argument &Arg) {
  switch (getParamKind(Arg)) {
  case WEFT_PARAM_VALUE:
    return Arg.getType();
  case WEFT_PARAM_LOCAL:
    return Type::getInt64Ty(Arg.getContext());
  default:
    return PointerType::get(Arg.getContext(), ADDRESS_SPACE_GLOBAL);
  }
}

/// Turns what the launcher passes for \p Arg into what the body expects.
static Value *receive(IRBuilderBase &B, const Argument &Arg, Value *Passed) {
  if (getParamKind(Arg) == WEFT_PARAM_LOCAL)
    return addressInArena(B, alignOffset(B, Passed));
  if (!Passed->getType()->isPointerTy())
    return Passed;
  return B.CreateAddrSpaceCast(Passed, Arg.getType());
}

/// Gives the body of \p Kernel to a function with the launcher's types.
static Function &changeParameters(Function &Kernel) {
  auto Types = map_to_vector(Kernel.args(), getPassedType);
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Function *New = retype(
      Kernel, FunctionType::get(B.getVoidTy(), Types, /*isVarArg=*/false),
      [&](Argument &Old, Argument &Passed) {
        return receive(B, Old, &Passed);
      });
  clearSignature(*New);
  return *New;
}

/// Wraps \p Body in the function that WEFT_GPU_TASK describes.
static Function &createTask(Function &Body, const Signature &Sig) {
  IRBuilder<> B(Body.getContext());
  Type *Address = B.getPtrTy(ADDRESS_SPACE_GLOBAL);
  Function *Task = Function::Create(
      FunctionType::get(B.getVoidTy(), {Address, Address, Address}, false),
      GlobalValue::ExternalLinkage, "", Body.getParent());
  Task->setAttributes(AttributeList::get(
      B.getContext(), Body.getAttributes().getFnAttrs(), {}, {}));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Task));

  SmallVector<Value *> Args;
  for (auto [Arg, Param] : zip(Body.args(), drop_end(Sig.Params, 2))) {
    Value *Field = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Task->getArg(0),
                                                Param.Offset);
    Args.push_back(
        Arg.hasByValAttr()
            ? B.CreateAddrSpaceCast(Field, B.getPtrTy())
            : B.CreateAlignedLoad(Arg.getType(), Field,
                                  commonAlignment(Align(16), Param.Offset)));
    // Inlining would forget the attribute.
    if (MaybeAlign Known = Arg.getParamAlign(); Known && !Arg.hasByValAttr())
      cast<LoadInst>(Args.back())
          ->setMetadata(
              LLVMContext::MD_align,
              MDNode::get(B.getContext(),
                          ConstantAsMetadata::get(B.getInt64(Known->value()))));
  }
  for (Argument &Struct : drop_begin(Task->args()))
    Args.push_back(B.CreateAddrSpaceCast(&Struct, B.getPtrTy()));
  // The body only reads its structs, and inlining would copy them.
  for (Argument &Arg : Body.args())
    Arg.removeAttr(Attribute::ByVal);
  CallInst *Call = B.CreateCall(&Body, Args);
  B.CreateRetVoid();
  InlineFunctionInfo Info;
  InlineFunction(*Call, Info);
  Body.eraseFromParent();
  return *Task;
}

Function &weft::createEntry(Function &Kernel, const Launcher &L) {
  Signature Sig = getSignature(Kernel);
  Function *Entry = &changeParameters(Kernel);
  if (L.Task) {
    Entry = &createTask(*Entry, Sig);
  } else {
    Entry->setCallingConv(CallingConv::PTX_Kernel);
    // Without a bound, the registers may be too many for a large group.
    if (L.Block)
      Entry->addFnAttr("nvvm.reqntid", join(map_range(*L.Block, itostr), ","));
    else if (!L.FreeItems)
      Entry->addFnAttr("nvvm.maxntid", utostr(WEFT_GPU_MAX_BLOCK_THREADS));
  }
  Entry->setName(L.Entry);
  return *Entry;
}
