//===- Registers.cpp - The registers of inline PTX ------------------------===//

#include "Registers.h"
#include "Calls.h"
#include "weft/Normalize/CUDA.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// It starts as zero, since what is never written still has some value.
static AllocaInst *createVariable(Function &F, Type *Ty) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst *Variable = B.CreateAlloca(Ty);
  B.CreateStore(Constant::getNullValue(Ty), Variable);
  return Variable;
}

AllocaInst *Registers::create(Type *Ty) {
  return All.emplace_back(createVariable(F, Ty));
}

bool Registers::closeScope() {
  if (Scopes.size() == 1)
    return false;
  Scopes.pop_back();
  return true;
}

void Registers::declare(StringRef Name, Type *Ty, uint64_t Count) {
  if (Count)
    Scopes.back().Ranges[Name] = {Ty, Count};
  else
    Scopes.back().Named[Name] = create(Ty);
}

void Registers::setArguments(ArrayRef<Type *> Types) {
  Arguments.clear();
  for (Type *Ty : Types)
    Arguments.push_back(create(Ty));
}

AllocaInst *Registers::find(StringRef Name) {
  StringRef Stem = Name.rtrim("0123456789");
  uint64_t Number = 0;
  bool HasNumber = to_integer(Name.drop_front(Stem.size()), Number, 10);
  if (HasNumber && Stem == "%")
    return Number < Arguments.size() ? Arguments[Number] : nullptr;
  for (Scope &S : reverse(Scopes)) {
    if (AllocaInst *Known = S.Named.lookup(Name))
      return Known;
    if (auto [Ty, Count] = S.Ranges.lookup(Stem); HasNumber && Number < Count)
      return S.Named[Name] = create(Ty);
  }
  return nullptr;
}

void Registers::promote() {
  DominatorTree DT(F);
  PromoteMemToReg(std::exchange(All, {}), DT);
}

Value *ptx::readSpecialRegister(IRBuilderBase &B, StringRef Name) {
  static constexpr StringLiteral OfNVVM[] = {
      "%clock",       "%clock64",     "%ctaid.x",     "%ctaid.y",
      "%ctaid.z",     "%laneid",      "%lanemask_eq", "%lanemask_ge",
      "%lanemask_gt", "%lanemask_le", "%lanemask_lt", "%nctaid.x",
      "%nctaid.y",    "%nctaid.z",    "%ntid.x",      "%ntid.y",
      "%ntid.z",      "%tid.x",       "%tid.y",       "%tid.z",
      "%warpid"};
  if (is_contained(OfNVVM, Name)) {
    std::string Suffix = Name.drop_front().str();
    llvm::replace(Suffix, '_', '.');
    return B.CreateIntrinsic(
        Intrinsic::lookupIntrinsicID("llvm.nvvm.read.ptx.sreg." + Suffix), {});
  }
  // A multiprocessor of compute capability 9.0 holds this many warps.
  if (Name == "%nwarpid")
    return B.getInt32(64);
  if (Name == "%globaltimer")
    return readTimeOfDay(B);
  if (Name != "%clock_hi" && Name != "%globaltimer_hi" &&
      Name != "%globaltimer_lo")
    return nullptr;
  Value *Whole =
      readSpecialRegister(B, Name == "%clock_hi" ? "%clock64" : "%globaltimer");
  return B.CreateTrunc(B.CreateLShr(Whole, Name.ends_with("hi") ? 32 : 0),
                       B.getInt32Ty());
}

//===----------------------------------------------------------------------===//
// The carry flag
//===----------------------------------------------------------------------===//

static constexpr StringLiteral CarryName = "ptx.carry";

static Value *getCarry(IRBuilderBase &B) {
  return B.GetInsertBlock()->getModule()->getOrInsertGlobal(CarryName,
                                                            B.getInt1Ty());
}

Value *ptx::readCarry(IRBuilderBase &B) {
  return B.CreateLoad(B.getInt1Ty(), getCarry(B));
}

void ptx::writeCarry(IRBuilderBase &B, Value *Carry) {
  B.CreateStore(Carry, getCarry(B));
}

static void inlineCallsOf(const FunctionSet &Callees, Function &F) {
  inlineCalls(findCalls(F),
              [&](Function *Callee) { return Callees.contains(Callee); });
}

/// Whether some path from one of \p Starts reads \p Carry before it writes it.
static bool readsFirst(ArrayRef<Instruction *> Starts, const Value *Carry) {
  SmallSetVector<Instruction *, 16> Reached(from_range, Starts);
  for (unsigned Next = 0; Next != Reached.size(); ++Next) {
    Instruction *I = Reached[Next];
    if (getLoadStorePointerOperand(I) == Carry) {
      if (isa<LoadInst>(I))
        return true;
    } else if (I->isTerminator()) {
      for (BasicBlock *To : successors(I))
        Reached.insert(&To->front());
    } else {
      Reached.insert(I->getNextNode());
    }
  }
  return false;
}

void ptx::promoteCarry(Module &M) {
  GlobalVariable *Carry = M.getNamedGlobal(CarryName);
  if (!Carry)
    return;
  // To PTX, the flag does not outlast a call that stays one.
  FunctionSet Readers, Writers;
  FrameSizes Order(M);
  for (Function *F : Order.getBottomUp()) {
    inlineCallsOf(Readers, *F);
    SmallVector<Instruction *> WritingCalls;
    bool Writes = false;
    for (Instruction &I : instructions(F)) {
      if (Writers.contains(getDefinedCallee(I)))
        WritingCalls.push_back(&I);
      Writes |= isa<StoreInst>(I) && I.getOperand(1) == Carry;
    }
    if (readsFirst(WritingCalls, Carry))
      inlineCallsOf(Writers, *F);
    if (Order.isRecursive(*F))
      continue;
    if (Writes || !WritingCalls.empty())
      Writers.insert(F);
    if (readsFirst(&F->front().front(), Carry))
      Readers.insert(F);
  }

  MapVector<Function *, AllocaInst *> Variables;
  for (Use &U : make_early_inc_range(Carry->uses())) {
    Function *F = cast<Instruction>(U.getUser())->getFunction();
    AllocaInst *&Variable = Variables[F];
    if (!Variable)
      Variable = createVariable(*F, Carry->getValueType());
    U = Variable;
  }
  for (auto [F, Variable] : Variables) {
    DominatorTree DT(*F);
    PromoteMemToReg(Variable, DT);
  }
  Carry->eraseFromParent();
  eraseUnreachable(M);
}
