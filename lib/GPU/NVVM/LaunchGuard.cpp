//===- LaunchGuard.cpp - Entries that check what they were promised -------===//
//
// PTX alone has no runtime to refuse a launch that it was not compiled for. So
// the entry tests its parameters, and fails an assertion before it touches any
// memory. The tests are uniform, and read only constants.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/Map/Launcher.h"
#include "weft/GPU/NVVM/Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

namespace {

class Guard {
public:
  Guard(Function &Entry, const LaunchKnowledge &Known)
      : Entry(Entry), Known(Known),
        B(&*Entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        Geometry(Entry.getArg(Entry.arg_size() - 2)),
        Groups(Entry.getArg(Entry.arg_size() - 1)) {}

  void emit();

private:
  Value *load(Value *Struct, size_t Field, unsigned Dim) {
    return B.CreateLoad(B.getInt64Ty(), B.CreateConstInBoundsGEP1_64(
                                            B.getInt8Ty(), Struct,
                                            Field + Dim * sizeof(uint64_t)));
  }
  void require(Value *Condition) { Promises.push_back(Condition); }
  void require(Value *V, const KnownInteger &Is);
  void checkRange(unsigned Dim);
  void checkBuffers();
  void failAssertion();

  Function &Entry;
  const LaunchKnowledge &Known;
  IRBuilder<> B;
  Value *Geometry, *Groups;
  SmallVector<Value *> Promises;
};

} // namespace

void Guard::require(Value *V, const KnownInteger &Is) {
  auto *Ty = dyn_cast<IntegerType>(V->getType());
  if (!Ty || Is == KnownInteger())
    return;
  APInt Number = APInt(64, Is.Value).zextOrTrunc(Ty->getBitWidth());
  require(Is.Exact ? B.CreateICmpEQ(V, B.getInt(Number))
                   : B.CreateIsNull(B.CreateAnd(V, Number - 1)));
}

void Guard::checkRange(unsigned Dim) {
  Value *Global = load(Geometry, offsetof(weft_geometry, global_size), Dim);
  Value *Offset = load(Geometry, offsetof(weft_geometry, global_offset), Dim);
  Value *Local = load(Geometry, offsetof(weft_geometry, local_size), Dim);
  Value *Count = load(Geometry, offsetof(weft_geometry, num_groups), Dim);
  require(Global, Known.GlobalSize[Dim]);
  require(Local, {Known.getLocalSizeFactor(Dim), Known.LocalSize.has_value()});
  if (Known.has(WEFT_FACT_WHOLE_GROUPS))
    require(B.CreateICmpEQ(B.CreateMul(Count, Local), Global));
  if (Known.has(WEFT_FACT_ZERO_OFFSET))
    require(B.CreateIsNull(Offset));
  if (Known.has(WEFT_FACT_SMALL_IDS))
    require(B.CreateICmpULE(
        B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, Offset, Global),
        B.getInt64(INT32_MAX - UINT16_MAX)));
  if (Known.has(WEFT_GPU_FACT_WHOLE_RANGE)) {
    require(
        B.CreateIsNull(load(Groups, offsetof(weft_group_range, begin), Dim)));
    require(B.CreateICmpEQ(load(Groups, offsetof(weft_group_range, end), Dim),
                           Count));
  }
}

static SmallPtrSet<const Value *, 8> findStoredTo(Function &F) {
  SmallPtrSet<const Value *, 8> Objects;
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I))
      Objects.insert(getUnderlyingObject(Store->getPointerOperand(), 0));
  return Objects;
}

void Guard::checkBuffers() {
  constexpr uint64_t Alignment = 16;
  SmallPtrSet<const Value *, 8> Written = findStoredTo(Entry);
  SmallVector<Argument *> Earlier;
  for (Argument &Arg : Entry.args()) {
    if (Arg.getType() != B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL) ||
        Arg.use_empty())
      continue;
    // This would answer the test. The accesses have their own alignments.
    Arg.removeAttr(Attribute::Alignment);
    if (Known.has(WEFT_GPU_FACT_ALIGNED_BUFFERS))
      require(B.CreatePtrToInt(&Arg, B.getInt64Ty()), {Alignment});
    // An address does not say where its buffer ends, so this is all that shows.
    for (Argument *Other : Earlier)
      if (Known.has(WEFT_FACT_DISJOINT_BUFFERS) &&
          (Written.contains(&Arg) || Written.contains(Other))) {
        Value *Differ = B.CreateICmpNE(&Arg, Other);
        require(B.CreateOr(Differ, B.CreateIsNull(&Arg)));
      }
    Earlier.push_back(&Arg);
  }
}

/// The driver prints a line for each thread that fails, so only the first does.
void Guard::failAssertion() {
  Value *AnyId = B.getInt32(0);
  for (Intrinsic::ID Register : {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                 Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                 Intrinsic::nvvm_read_ptx_sreg_tid_z,
                                 Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                 Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                 Intrinsic::nvvm_read_ptx_sreg_ctaid_z})
    AnyId = B.CreateOr(B.CreateIntrinsic(Register, {}), AnyId);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNull(AnyId), B.GetInsertPoint(), /*Unreachable=*/false));
  Type *Ptr = B.getPtrTy();
  FunctionCallee Fail = Entry.getParent()->getOrInsertFunction(
      "__assertfail", B.getVoidTy(), Ptr, Ptr, B.getInt32Ty(), Ptr,
      B.getInt64Ty());
  Value *Message = B.CreateGlobalString(
      "the launch is as --local and --assume promised", "weft_guard");
  Value *File = B.CreateGlobalString("weft", "weft_guard");
  Value *Name = B.CreateGlobalString(Entry.getName(), "weft_guard");
  B.CreateCall(Fail, {Message, File, B.getInt32(0), Name,
                      /*bytes of a character*/ B.getInt64(1)});
}

void Guard::emit() {
  // The last is tested through the factor of the local size.
  [[maybe_unused]] constexpr unsigned Tested =
      WEFT_FACT_WHOLE_GROUPS | WEFT_FACT_ZERO_OFFSET | WEFT_FACT_SMALL_IDS |
      WEFT_FACT_DISJOINT_BUFFERS | WEFT_GPU_FACT_WHOLE_RANGE |
      WEFT_GPU_FACT_ALIGNED_BUFFERS | WEFT_GPU_FACT_ALIGNED_GROUPS;
  assert(Tested == getUsefulFacts(DeviceKind::GPU) &&
         "each of the GPU's facts needs its test here");
  for (auto [Arg, Is] : zip(Entry.args(), Known.Args))
    require(&Arg, Is);
  for (unsigned Dim : seq(3))
    checkRange(Dim);
  checkBuffers();
  if (Promises.empty())
    return;
  Instruction *End = SplitBlockAndInsertIfThen(
      B.CreateNot(B.CreateAnd(Promises)), B.GetInsertPoint(),
      /*Unreachable=*/true);
  B.SetInsertPoint(End);
  failAssertion();
  ReplaceInstWithInst(End, ReturnInst::Create(B.getContext()));
}

void weft::guardEntries(Module &M, const LaunchKnowledge &Known) {
  if (!Known.Facts && !Known.LocalSize && Known.Args.empty() &&
      Known.GlobalSize == LaunchKnowledge().GlobalSize)
    return;
  for (const Launcher &L : findLauncherComments(M.getModuleInlineAsm()))
    if (!L.Task)
      Guard(*M.getFunction(L.Entry), Known).emit();
}
