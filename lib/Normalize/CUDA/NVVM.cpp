//===- NVVM.cpp - NVVM's execution model as markers -----------------------===//

#include "Calls.h"
#include "Warps.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Members.h"
#include "weft/IR/Scopes.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace weft;

/// Lowers `llvm.nvvm.read.ptx.sreg.<Name>`.
static Value *readRegister(IRBuilderBase &B, StringRef Name, Type *Ty) {
  if (Name == "clock" || Name == "clock64")
    return B.CreateTrunc(B.CreateIntrinsic(Intrinsic::readcyclecounter, {}),
                         Ty);
  auto [Base, Axis] = Name.split('.');
  auto Kind = StringSwitch<std::optional<Marker>>(Base)
                  .Case("tid", Marker::LocalId)
                  .Case("ntid", Marker::LocalSize)
                  .Case("ctaid", Marker::GroupId)
                  .Case("nctaid", Marker::NumGroups)
                  .Default(std::nullopt);
  size_t Dim = StringRef("xyz").find(Axis);
  if (!Kind || Dim == StringRef::npos)
    return readWarpRegister(B, Name);
  // CUDA limits each of these to 2^31 - 1.
  return B.CreateTrunc(createMarker(B, *Kind, Dim), Ty, "", /*IsNUW=*/true,
                       /*IsNSW=*/true);
}

/// Counts the threads that pass true. Any thread may have returned, so none can
/// be given the job of clearing the counter, and all do.
static Value *countInBlock(IRBuilderBase &B, Value *Predicate) {
  static constexpr StringLiteral Name = "syncthreads.count";
  Module &M = *B.GetInsertBlock()->getModule();
  GlobalVariable *Counter = M.getNamedGlobal(Name);
  if (!Counter) {
    Counter = new GlobalVariable(M, B.getInt32Ty(), false,
                                 GlobalValue::ExternalLinkage, nullptr, Name);
    makeLocalVariable(*Counter);
  }
  createBarrierWithMembers(B);
  SyncScope::ID Block = getGroupScope(B.getContext());
  B.CreateStore(B.getInt32(0), Counter)
      ->setAtomic(AtomicOrdering::Monotonic, Block);
  createBarrierWithMembers(B);
  B.CreateAtomicRMW(AtomicRMWInst::Add, Counter,
                    B.CreateZExt(Predicate, B.getInt32Ty()), MaybeAlign(),
                    AtomicOrdering::Monotonic, Block);
  createBarrierWithMembers(B);
  return B.CreateLoad(B.getInt32Ty(), Counter);
}

/// Lowers `llvm.nvvm.barrier.cta.<Name>`, if the whole block takes part.
static Value *lowerBarrier(IRBuilderBase &B, StringRef Name, CallInst &Call) {
  if (!Name.ends_with(".all"))
    return nullptr;
  if (Name.starts_with("sync"))
    return createBarrierWithMembers(B);
  Value *Predicate = Call.getArgOperand(1);
  if (Name.starts_with("red.and"))
    return B.CreateIsNull(countInBlock(B, B.CreateNot(Predicate)));
  Value *Count = countInBlock(B, Predicate);
  return Name.starts_with("red.or") ? B.CreateIsNotNull(Count) : Count;
}

/// The scope that PTX calls \p Name.
static SyncScope::ID getScope(LLVMContext &Context, StringRef Name) {
  if (Name == "cta")
    return getGroupScope(Context);
  return Name == "gl" ? getDeviceScope(Context)
                      : SyncScope::ID(SyncScope::System);
}

/// Lowers `llvm.nvvm.atomic.<Name>`.
static Value *lowerAtomic(IRBuilderBase &B, StringRef Name, CallInst &Call) {
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  Value *Address = Call.getArgOperand(0);
  Value *Operand = Call.getArgOperand(1);
  SyncScope::ID Scope =
      getScope(B.getContext(), Name.contains(".cta") ? "cta" : "sys");
  if (Name.starts_with("cas."))
    return B.CreateExtractValue(B.CreateAtomicCmpXchg(Address, Operand,
                                                      Call.getArgOperand(2), {},
                                                      Relaxed, Relaxed, Scope),
                                0);
  // The intrinsics for min and max do not say whether they are signed.
  auto Op = StringSwitch<AtomicRMWInst::BinOp>(Name)
                .StartsWith("add.gen.f", AtomicRMWInst::FAdd)
                .StartsWith("add.", AtomicRMWInst::Add)
                .StartsWith("and.", AtomicRMWInst::And)
                .StartsWith("or.", AtomicRMWInst::Or)
                .StartsWith("xor.", AtomicRMWInst::Xor)
                .StartsWith("exch.", AtomicRMWInst::Xchg)
                .StartsWith("inc.", AtomicRMWInst::UIncWrap)
                .StartsWith("dec.", AtomicRMWInst::UDecWrap)
                .Default(AtomicRMWInst::BAD_BINOP);
  if (Op == AtomicRMWInst::BAD_BINOP)
    return nullptr;
  return B.CreateAtomicRMW(Op, Address, Operand, {}, Relaxed, Scope);
}

/// Lowers `llvm.nvvm.isspacep.<Space>`. NVVM's "local" is private memory.
static Value *testSpace(IRBuilderBase &B, StringRef Space, Value *Pointer) {
  if (Space == "shared")
    return createMarker(B, Marker::IsLocal, Pointer);
  if (Space == "local")
    return createMarker(B, Marker::IsPrivate, Pointer);
  if (Space != "global")
    return nullptr;
  Value *IsShared = testSpace(B, "shared", Pointer);
  return B.CreateNot(B.CreateOr(IsShared, testSpace(B, "local", Pointer)));
}

/// Lowers `llvm.nvvm.<Name>`, or returns null.
static Value *lowerIntrinsic(IRBuilderBase &B, StringRef Name, CallInst &Call) {
  if (Name.consume_front("read.ptx.sreg."))
    return readRegister(B, Name, Call.getType());
  if (Name.consume_front("barrier.cta."))
    return lowerBarrier(B, Name, Call);
  if (Name.consume_front("atomic."))
    return lowerAtomic(B, Name, Call);
  if (Name.consume_front("isspacep."))
    return testSpace(B, Name, Call.getArgOperand(0));
  if (Name.consume_front("membar."))
    return B.CreateFence(AtomicOrdering::SequentiallyConsistent,
                         getScope(B.getContext(), Name));
  if (Name.starts_with("ldu.global."))
    return B.CreateLoad(Call.getType(), Call.getArgOperand(0));
  // A thread may wake at once, but must then look at memory again.
  if (Name == "nanosleep")
    return B.CreateFence(AtomicOrdering::Acquire,
                         getGroupScope(B.getContext()));
  if (Name == "reflect")
    return B.getInt32(0);
  return lowerWarpIntrinsic(B, Name, Call);
}

/// To LLVM, a shift by the whole width or more has no value. A GPU shifts every
/// bit out, as lane masks such as `~0u >> (32 - lane)` need.
static void clampShifts(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!I.isShift())
      continue;
    Value *X = I.getOperand(0), *Count = I.getOperand(1);
    unsigned Width = I.getType()->getScalarSizeInBits();
    if (!isPowerOf2_32(Width) ||
        computeKnownBits(Count, F.getDataLayout()).getMaxValue().ult(Width))
      continue;
    IRBuilder<> B(&I);
    Constant *Last = ConstantInt::get(I.getType(), Width - 1);
    if (I.getOpcode() == Instruction::AShr) {
      I.setOperand(1, B.CreateBinaryIntrinsic(Intrinsic::umin, Count, Last));
      continue;
    }
    I.setOperand(0, B.CreateSelect(B.CreateICmpULE(Count, Last), X,
                                   Constant::getNullValue(X->getType())));
    I.setOperand(1, B.CreateAnd(Count, Last));
  }
}

/// Clang gives every atomic operation the system's scope. So atomics.h passes
/// the address through a function `__weft_scope_<Name>`, which only says which.
static void narrowScopes(Function &Wrapper, StringRef Name) {
  SyncScope::ID Scope = getScope(Wrapper.getContext(), Name);
  replaceCalls(Wrapper, "pp", [&](IRBuilderBase &, CallInst &Call) {
    for (User *U : Call.users())
      if (auto *I = cast<Instruction>(U); I->isAtomic())
        setAtomicSyncScopeID(I, Scope);
    return Call.getArgOperand(0);
  });
}

/// Clang calls this for a `<<<>>>` in relocatable device code.
static void refuseNestedLaunches(Module &M) {
  if (Function *Launch = M.getFunction("cudaLaunchDevice"))
    for (User *U : Launch->users())
      if (auto *Call = dyn_cast<CallBase>(U))
        reportError(*Call, "Weft does not support dynamic parallelism");
}

void weft::lowerNVVMIntrinsics(Module &M) {
  refuseNestedLaunches(M);
  if (M.getTargetTriple().isNVPTX() &&
      !M.getNamedMetadata("opencl.ocl.version"))
    for_each(M, clampShifts);
  for (Function &F : make_early_inc_range(M))
    if (StringRef Name = F.getName(); Name.consume_front("llvm.nvvm."))
      replaceCalls(F, [&](IRBuilderBase &B, CallInst &Call) {
        return lowerIntrinsic(B, Name, Call);
      });
  for (Function &F : make_early_inc_range(M))
    if (StringRef Name = F.getName(); Name.consume_front("__weft_scope_"))
      narrowScopes(F, Name);
}
