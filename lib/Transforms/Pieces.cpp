//===- Pieces.cpp - Large functions as several small ones -----------------===//

#include "weft/Transforms/Pieces.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral IsPiece = "weft-piece";
/// Each value's live range has an entry for each block that it crosses.
static constexpr uint64_t BlockWeight = 8;
/// A label is its piece's number, from 1, above its own number in the piece.
static constexpr unsigned LabelBits = 16;

static uint64_t weigh(ArrayRef<BasicBlock *> Blocks) {
  uint64_t Weight = 0;
  for (const BasicBlock *BB : Blocks)
    Weight += BlockWeight + BB->size();
  return Weight;
}

uint64_t weft::getWeight(const Function &F) {
  return BlockWeight * F.size() + F.getInstructionCount();
}

static void splitLongBlocks(Function &F, uint64_t MaxSize) {
  for (BasicBlock *BB : to_vector(make_pointer_range(drop_begin(F)))) {
    SmallVector<Instruction *> Cuts;
    uint64_t Size = 0;
    for (Instruction &I : make_range(BB->getFirstNonPHIIt(), BB->end()))
      if (++Size % MaxSize == 0)
        Cuts.push_back(&I);
    // Last first, because splitting a block moves all that follows.
    for (Instruction *Cut : reverse(Cuts))
      BB->splitBasicBlock(Cut);
  }
}

using BlockList = SmallVector<BasicBlock *, 0>;

/// Divides the blocks of \p F, less its first, in the order in which they run.
static SmallVector<BlockList> partition(Function &F, uint64_t PieceWeight) {
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  // For each block, the outermost loop around it that is kept whole.
  DenseMap<const BasicBlock *, const Loop *> Units;
  for (auto Work = to_vector(Loops); !Work.empty();) {
    const Loop *L = Work.pop_back_val();
    if (weigh(L->getBlocks()) > 2 * PieceWeight)
      append_range(Work, *L);
    else
      for (const BasicBlock *BB : L->blocks())
        Units[BB] = L;
  }

  SmallVector<BlockList> Pieces;
  uint64_t Filled = PieceWeight;
  ReversePostOrderTraversal<Function *> Order(&F);
  for (BasicBlock *BB : drop_begin(Order)) {
    const Loop *Unit = Units.lookup(BB);
    if (Unit && Unit->getHeader() != BB)
      continue;
    ArrayRef<BasicBlock *> Blocks = Unit ? Unit->getBlocks() : ArrayRef(BB);
    uint64_t Weight = weigh(Blocks);
    if ((Filled += Weight) > PieceWeight) {
      Pieces.emplace_back();
      Filled = Weight;
    }
    append_range(Pieces.back(), Blocks);
  }
  return Pieces;
}

namespace {
/// A value, or with the flag what is on its way to a phi. A function stands for
/// its result.
using FieldKey = PointerIntPair<Value *, 1, bool>;

class Cutter {
public:
  explicit Cutter(Function &F) : F(F), B(F.getContext()) {}
  void run(uint64_t PieceWeight, FrameProvider GetFrame);

private:
  /// Where a block is entered from other pieces.
  struct Door {
    ConstantInt *Label;
    BasicBlock *Block;
  };
  void setApartFirstBlock();
  void createPiece(ArrayRef<BasicBlock *> Blocks);
  Value *getField(FieldKey Key, Type *Ty);
  void store(FieldKey Key, Value *V);
  Value *load(FieldKey Key, Type *Ty);
  Door getDoor(BasicBlock &To);
  void redirectEdges(BasicBlock &From);
  void redirectPhis(BasicBlock &To, const Door &In);
  Value *fetch(Instruction &Def);
  void mendUses(Function &Piece);
  void emitDispatch(ConstantInt *First);

  Function &F;
  IRBuilder<> B;
  SmallVector<Function *> Pieces;
  DenseMap<Function *, unsigned> Numbers;
  /// Stands for the frame in F, until its size is known.
  Instruction *Frame = nullptr;
  DenseMap<FieldKey, uint64_t> Offsets;
  uint64_t FrameBytes = 0;
  MapVector<BasicBlock *, Door> Doors;
  /// The block that leaves its piece, for each edge between two.
  DenseMap<std::pair<BasicBlock *, BasicBlock *>, BasicBlock *> Exits;
};
} // namespace

/// Leaves in the first block only the variables, which stay with F.
void Cutter::setApartFirstBlock() {
  removeUnreachableBlocks(F);
  BasicBlock &Old = F.front();
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "start", &F, &Old));
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.dropDbgRecords();
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
    else if (isa<AllocaInst>(I))
      I.moveBefore(F.front(), F.front().end());
  }
  Frame = B.Insert(new FreezeInst(PoisonValue::get(B.getPtrTy())));
  B.CreateBr(&Old);
}

void Cutter::createPiece(ArrayRef<BasicBlock *> Blocks) {
  auto Params = to_vector(F.getFunctionType()->params());
  Params.append({B.getPtrTy(), B.getInt32Ty()});
  Function *Piece = Function::Create(
      FunctionType::get(B.getInt32Ty(), Params, /*isVarArg=*/false),
      GlobalValue::InternalLinkage,
      F.getName() + ".piece" + Twine(Pieces.size()), F.getParent());
  for (Attribute Attr : F.getAttributes().getFnAttrs())
    if (!Attr.hasAttribute(Attribute::Memory) &&
        !Attr.hasAttribute(Attribute::NoReturn))
      Piece->addFnAttr(Attr);
  Piece->addFnAttr(IsPiece);
  Piece->addParamAttr(F.arg_size(), Attribute::NoAlias);
  Pieces.push_back(Piece);
  Numbers[Piece] = Pieces.size();

  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "doors", Piece));
  BasicBlock *Never = BasicBlock::Create(B.getContext(), "never", Piece);
  new UnreachableInst(B.getContext(), Never);
  B.CreateSwitch(Piece->getArg(F.arg_size() + 1), Never);
  for (BasicBlock *BB : Blocks)
    Piece->splice(Piece->end(), &F, BB->getIterator());
}

/// Gives \p Piece a subprogram of its own, as each function must have.
static void moveLines(Function &Piece, const DISubprogram &Whole) {
  LLVMContext &Context = Piece.getContext();
  TempDISubprogram Copy = Whole.clone();
  Copy->replaceRetainedNodes(DINodeArray());
  DISubprogram *Own = MDNode::replaceWithDistinct(std::move(Copy));
  Piece.setSubprogram(Own);
  DenseMap<const MDNode *, MDNode *> Cache;
  auto Move = [&](const DebugLoc &Line) {
    return DebugLoc::replaceInlinedAtSubprogram(Line, *Own, Context, Cache);
  };
  for (Instruction &I : instructions(Piece)) {
    if (I.getDebugLoc())
      I.setDebugLoc(Move(I.getDebugLoc()));
    updateLoopMetadataDebugLocations(I, [&](Metadata *Part) -> Metadata * {
      auto *Line = dyn_cast_or_null<DILocation>(Part);
      return Line ? Move(Line).get() : Part;
    });
  }
}

Value *Cutter::getField(FieldKey Key, Type *Ty) {
  auto [Entry, IsNew] = Offsets.try_emplace(Key);
  if (IsNew) {
    uint64_t Bytes = F.getDataLayout().getTypeAllocSize(Ty);
    Entry->second = alignTo(FrameBytes, commonAlignment(FrameAlignment, Bytes));
    FrameBytes = Entry->second + Bytes;
  }
  Function *In = B.GetInsertBlock()->getParent();
  return B.CreateInBoundsPtrAdd(In == &F ? cast<Value>(Frame)
                                         : In->getArg(F.arg_size()),
                                B.getInt64(Entry->second));
}

void Cutter::store(FieldKey Key, Value *V) {
  Value *Field = getField(Key, V->getType());
  B.CreateAlignedStore(V, Field, commonAlignment(FrameAlignment, Offsets[Key]));
}

Value *Cutter::load(FieldKey Key, Type *Ty) {
  Value *Field = getField(Key, Ty);
  return B.CreateAlignedLoad(Ty, Field,
                             commonAlignment(FrameAlignment, Offsets[Key]));
}

Cutter::Door Cutter::getDoor(BasicBlock &To) {
  auto [Entry, IsNew] = Doors.try_emplace(&To);
  if (IsNew) {
    Function *Piece = To.getParent();
    auto *Switch = cast<SwitchInst>(Piece->front().getTerminator());
    Entry->second = {
        B.getInt32(Numbers.at(Piece) << LabelBits | Switch->getNumCases()),
        BasicBlock::Create(B.getContext(), "door", Piece, &To)};
    BranchInst::Create(&To, Entry->second.Block);
    Switch->addCase(Entry->second.Label, Entry->second.Block);
  }
  return Entry->second;
}

void Cutter::redirectEdges(BasicBlock &From) {
  Instruction *Branch = From.getTerminator();
  if (auto *Return = dyn_cast<ReturnInst>(Branch)) {
    B.SetInsertPoint(Return);
    if (Value *Result = Return->getReturnValue())
      store(FieldKey(&F), Result);
    B.CreateRet(B.getInt32(0));
    Return->eraseFromParent();
    return;
  }
  for (unsigned Edge : seq(Branch->getNumSuccessors())) {
    BasicBlock *To = Branch->getSuccessor(Edge);
    if (To->getParent() == From.getParent())
      continue;
    BasicBlock *&Exit = Exits[{&From, To}];
    if (!Exit) {
      Exit = BasicBlock::Create(B.getContext(), "exit", From.getParent());
      ReturnInst::Create(B.getContext(), getDoor(*To).Label, Exit);
    }
    Branch->setSuccessor(Edge, Exit);
  }
}

/// What a phi is about to get has a field apart from the phi's own value, which
/// the same edge may pass to another phi.
void Cutter::redirectPhis(BasicBlock &To, const Door &In) {
  for (PHINode &Phi : To.phis()) {
    FieldKey Incoming = {&Phi, /*IsIncoming=*/true};
    auto GetExit = [&](unsigned Edge) {
      return Exits.lookup({Phi.getIncomingBlock(Edge), &To});
    };
    for (unsigned Edge : seq(Phi.getNumIncomingValues()))
      if (BasicBlock *Exit = GetExit(Edge)) {
        B.SetInsertPoint(Exit->getTerminator());
        store(Incoming, Phi.getIncomingValue(Edge));
      }
    Phi.removeIncomingValueIf(GetExit, /*DeletePHIIfEmpty=*/false);
    B.SetInsertPoint(In.Block->getTerminator());
    Phi.addIncoming(load(Incoming, Phi.getType()), In.Block);
  }
}

/// Emits the latest value of \p Def.
Value *Cutter::fetch(Instruction &Def) {
  // An address at a fixed place in a parameter is better kept in sight.
  if (auto *Address = dyn_cast<GetElementPtrInst>(&Def);
      Address && isa<Argument>(Address->getPointerOperand()) &&
      Address->hasAllConstantIndices()) {
    Instruction *Copy = B.Insert(Address->clone());
    Copy->setOperand(0, Copy->getFunction()->getArg(
                            cast<Argument>(Copy->getOperand(0))->getArgNo()));
    return Copy;
  }
  if (!Offsets.contains(FieldKey(&Def))) {
    IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPoint(isa<AllocaInst>(Def)
                         ? F.front().getTerminator()->getIterator()
                         : *Def.getInsertionPointAfterDef());
    store(FieldKey(&Def), &Def);
  }
  return load(FieldKey(&Def), Def.getType());
}

/// A value comes from the frame unless the piece is sure to have made it since
/// it was called.
void Cutter::mendUses(Function &Piece) {
  DominatorTree DT(Piece);
  SmallVector<Use *> Broken;
  for (Instruction &I : instructions(Piece))
    for (Use &U : I.operands()) {
      auto *Def = dyn_cast<Instruction>(U);
      if (auto *Param = dyn_cast<Argument>(U))
        U = Piece.getArg(Param->getArgNo());
      else if (Def && (Def->getFunction() != &Piece || !DT.dominates(Def, U)))
        Broken.push_back(&U);
    }
  // By the value, and by the block at whose end a phi needs it or in which it
  // was first needed otherwise.
  DenseMap<std::tuple<Value *, BasicBlock *, unsigned>, Value *> Fetched;
  for (Use *U : Broken) {
    auto *At = cast<Instruction>(U->getUser());
    auto *Phi = dyn_cast<PHINode>(At);
    if (Phi)
      At = Phi->getIncomingBlock(*U)->getTerminator();
    Value *&Known = Fetched[{U->get(), At->getParent(), Phi != nullptr}];
    B.SetInsertPoint(At);
    if (!Known)
      Known = fetch(*cast<Instruction>(U->get()));
    U->set(Known);
  }
}

void Cutter::emitDispatch(ConstantInt *First) {
  BasicBlock *Loop = BasicBlock::Create(B.getContext(), "dispatch", &F);
  BasicBlock *Done = BasicBlock::Create(B.getContext(), "done", &F);
  F.front().getTerminator()->setSuccessor(0, Loop);
  B.SetInsertPoint(Loop);
  DISubprogram *Source = F.getSubprogram();
  B.SetCurrentDebugLocation(
      Source ? DILocation::get(B.getContext(), 0, 0, Source) : nullptr);
  PHINode *Label = B.CreatePHI(B.getInt32Ty(), Pieces.size() + 1, "label");
  Label->addIncoming(First, &F.front());
  SwitchInst *Switch = B.CreateSwitch(B.CreateLShr(Label, LabelBits), Done);

  SmallVector<Value *> Args(make_pointer_range(F.args()));
  Args.append({Frame, Label});
  for (Function *Piece : Pieces) {
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "piece", &F, Done));
    Switch->addCase(B.getInt32(Numbers.at(Piece)), B.GetInsertBlock());
    Label->addIncoming(B.CreateCall(Piece, Args), B.GetInsertBlock());
    B.CreateBr(Loop);
  }
  B.SetInsertPoint(Done);
  if (F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(load(FieldKey(&F), F.getReturnType()));
}

void Cutter::run(uint64_t PieceWeight, FrameProvider GetFrame) {
  assert(!F.isVarArg() && "a piece cannot reach variadic arguments");
  setApartFirstBlock();
  splitLongBlocks(F, PieceWeight / 4);
  SmallVector<BlockList> Partition = partition(F, PieceWeight);
  assert(isUInt<32 - LabelBits>(Partition.size()) && "too many pieces");
  for (const BlockList &Blocks : Partition)
    createPiece(Blocks);
  ConstantInt *First = getDoor(*F.front().getSingleSuccessor()).Label;
  for (const BlockList &Blocks : Partition)
    for (BasicBlock *BB : Blocks)
      redirectEdges(*BB);
  for (auto &[To, In] : Doors)
    redirectPhis(*To, In);
  emitDispatch(First);
  for (Function *Piece : Pieces)
    mendUses(*Piece);

  B.SetInsertPoint(Frame);
  Frame->replaceAllUsesWith(GetFrame(B, FrameBytes));
  Frame->eraseFromParent();
  if (DISubprogram *Source = F.getSubprogram())
    for (Function *Piece : Pieces)
      moveLines(*Piece, *Source);
}

void weft::cutIntoPieces(Function &F, uint64_t PieceWeight,
                         FrameProvider GetFrame) {
  Cutter(F).run(PieceWeight, GetFrame);
}

Function &weft::getWhole(Function &F) {
  return F.hasFnAttribute(IsPiece)
             ? getWhole(*cast<CallInst>(F.user_back())->getFunction())
             : F;
}
