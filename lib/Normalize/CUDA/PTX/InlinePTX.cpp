//===- InlinePTX.cpp - `asm` statements as LLVM's and NVVM's operations ---===//
//
// Each register and each operand of a statement is a variable, which the
// instructions load and store, and which is promoted at the end.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Scopes.h"
#include "weft/Normalize/CUDA.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

namespace {

class AsmLowering {
public:
  AsmLowering(CallInst &Call, Registers &Names)
      : Call(Call), Asm(*cast<InlineAsm>(Call.getCalledOperand())),
        Names(Names), B(&Call) {}
  /// Leaves the call to the caller to erase.
  Error run();

private:
  Error bindOperands();
  std::string expandText() const;
  Error placeLabels(ArrayRef<Statement> Statements);
  void jump(BasicBlock *To, Value *Condition);
  Error emitBranch(const Statement &S);
  Error emit(const Statement &S);
  void replaceResults();

  CallInst &Call;
  const InlineAsm &Asm;
  Registers &Names;
  IRBuilder<> B;
  /// The operands that are part of the text, by their number.
  SmallDenseMap<unsigned, int64_t> Immediates;
  bool ClobbersMemory = false;
  StringMap<BasicBlock *> Labels;
};

} // namespace

static SmallVector<Type *> getResultTypes(const CallInst &Call) {
  if (Call.getType()->isVoidTy())
    return {};
  if (auto *Struct = dyn_cast<StructType>(Call.getType()))
    return to_vector(Struct->elements());
  return {Call.getType()};
}

Error AsmLowering::bindOperands() {
  SmallVector<Type *> Types = getResultTypes(Call);
  unsigned NumResults = Types.size();
  append_range(Types, Call.getFunctionType()->params());
  InlineAsm::ConstraintInfoVector Constraints = Asm.ParseConstraints();
  if (any_of(Constraints, [](auto &C) { return C.isIndirect; }) ||
      !all_of(Types, [](Type *Ty) { return Ty->isSingleValueType(); }))
    return createStringError(
        "the operands of inline PTX must be numbers or pointers");
  Names.setArguments(Types);

  for (auto [N, Constraint] : enumerate(Constraints)) {
    ArrayRef<std::string> Codes = Constraint.Codes;
    if (Constraint.Type == InlineAsm::isClobber)
      ClobbersMemory |= is_contained(Codes, "{memory}");
    if (Constraint.Type != InlineAsm::isInput)
      continue;
    Value *Input = Call.getArgOperand(N - NumResults);
    if (auto *Number = dyn_cast<ConstantInt>(Input);
        Number && Number->getBitWidth() <= 64 &&
        (is_contained(Codes, "n") || is_contained(Codes, "i")))
      Immediates[N] =
          Number->getBitWidth() == 1 ? Number->isOne() : Number->getSExtValue();
    B.CreateStore(Input, Names.getArgument(N));
    // The input of a `+r` has the number of its output as its constraint.
    if (unsigned Tied = 0; to_integer(Codes.front(), Tied))
      B.CreateStore(convertBits(B, Input, Types[Tied]),
                    Names.getArgument(Tied));
  }
  return Error::success();
}

/// LLVM spells the operand `%1` as `$1` or `${1:modifier}`.
std::string AsmLowering::expandText() const {
  std::string Text;
  for (StringRef Rest = Asm.getAsmString(); !Rest.empty();) {
    unsigned N = 0;
    if (Rest.consume_front("$$")) {
      Text += '$';
    } else if (Rest.consume_front("${:uid}")) {
      // Each statement has labels of its own anyway.
      Text += '0';
    } else if (Rest.consume_front("$")) {
      bool HasBraces = Rest.consume_front("{");
      if (Rest.consumeInteger(10, N))
        Text += '$';
      else
        Text += Immediates.contains(N) ? itostr(Immediates.lookup(N))
                                       : "%" + utostr(N);
      if (HasBraces)
        Rest = Rest.split('}').second;
    } else {
      Text += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Text;
}

/// A label's block stands in for it until the label is reached.
Error AsmLowering::placeLabels(ArrayRef<Statement> Statements) {
  for (const Statement &S : Statements) {
    if (S.Kind != Statement::Form::Label)
      continue;
    BasicBlock *&Block = Labels[S.Word];
    if (Block)
      return createStringError("inline PTX has the label '" + S.Word +
                               "' twice");
    Block = BasicBlock::Create(B.getContext(), "", Call.getFunction());
    new UnreachableInst(B.getContext(), Block);
  }
  return Error::success();
}

/// Goes on in a new block, which is unreachable if there is no \p Condition.
void AsmLowering::jump(BasicBlock *To, Value *Condition) {
  BasicBlock *From = Call.getParent(), *Next = From->splitBasicBlock(&Call);
  ReplaceInstWithInst(From->getTerminator(),
                      Condition ? BranchInst::Create(To, Next, Condition)
                                : BranchInst::Create(To));
  B.SetInsertPoint(&Call);
}

Error AsmLowering::emitBranch(const Statement &S) {
  BasicBlock *To =
      S.Operands.size() == 1 ? Labels.lookup(S.Operands[0].Name) : nullptr;
  if (!To)
    return createStringError(
        "a branch in inline PTX must go to a label of its own statement");
  Value *Condition = nullptr;
  if (S.Guard) {
    AllocaInst *Guard = Names.find(S.Guard->Name);
    if (!Guard || !Guard->getAllocatedType()->isIntegerTy(1))
      return createStringError("'" + S.Guard->Name +
                               "' in inline PTX is not a predicate");
    Condition = B.CreateXor(B.CreateLoad(B.getInt1Ty(), Guard),
                            B.getInt1(S.Guard->IsInverted));
  }
  jump(To, Condition);
  return Error::success();
}

Error AsmLowering::emit(const Statement &S) {
  switch (S.Kind) {
  case Statement::Form::Open:
    Names.openScope();
    break;
  case Statement::Form::Close:
    if (!Names.closeScope())
      return createStringError("inline PTX has a '}' that closes nothing");
    break;
  case Statement::Form::Registers: {
    std::optional<TypeBit> Type = findType(S.Word);
    if (!Type)
      return createStringError("PTX registers of the type '." + S.Word +
                               "' are not supported");
    for (const Operand &Register : S.Operands)
      Names.declare(Register.Name, getValueType(B.getContext(), *Type),
                    Register.Bits);
    break;
  }
  case Statement::Form::Label:
    ReplaceInstWithInst(
        Labels[S.Word]->getTerminator(),
        BranchInst::Create(Call.getParent()->splitBasicBlock(&Call)));
    B.SetInsertPoint(&Call);
    break;
  case Statement::Form::Instruction:
    if (S.Word == "bra" || S.Word == "bra.uni")
      return emitBranch(S);
    return Emitter(B, Names, S, Asm.hasSideEffects()).run();
  }
  return Error::success();
}

void AsmLowering::replaceResults() {
  Value *Whole = nullptr;
  if (Call.getType()->isStructTy())
    Whole = PoisonValue::get(Call.getType());
  for (auto [N, Ty] : enumerate(getResultTypes(Call))) {
    Value *Result = B.CreateLoad(Ty, Names.getArgument(N));
    Whole = Whole ? B.CreateInsertValue(Whole, Result, N) : Result;
  }
  if (Whole)
    Call.replaceAllUsesWith(Whole);
}

Error AsmLowering::run() {
  if (Error Err = bindOperands())
    return Err;
  std::string Text = expandText();
  Expected<std::vector<Statement>> Statements = parse(Text);
  if (!Statements)
    return Statements.takeError();
  if (Error Err = placeLabels(*Statements))
    return Err;
  for (const Statement &S : *Statements)
    if (Error Err = emit(S))
      return Err;
  // This is written to keep the compiler from moving accesses past it.
  if (Statements->empty() && ClobbersMemory)
    B.CreateFence(AtomicOrdering::AcquireRelease,
                  getGroupScope(B.getContext()));
  replaceResults();
  return Error::success();
}

static void lowerIn(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
      Calls.push_back(Call);
  if (Calls.empty())
    return;
  Registers Names(F);
  for (CallInst *Call : Calls) {
    if (Error Err = AsmLowering(*Call, Names).run()) {
      reportError(*Call, toString(std::move(Err)));
      Call->replaceAllUsesWith(PoisonValue::get(Call->getType()));
    }
    Call->eraseFromParent();
  }
  Names.promote();
  removeUnreachableBlocks(F);
}

void weft::lowerInlinePTX(Module &M) {
  if (!M.getTargetTriple().isNVPTX())
    return;
  for_each(M, lowerIn);
  promoteCarry(M);
}
