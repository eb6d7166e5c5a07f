//===- CutIndex.cpp - A flat range as rows and columns --------------------===//

#include "weft/CPU/Loops/CutIndex.h"
#include "Hoister.h"
#include "weft/Transforms/Building.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// A thread takes about so many items of a flat range at a time, or more.
static constexpr unsigned UsualBox = 512;
/// For a divisor that is no constant.
static constexpr unsigned AssumedColumns = 64;

unsigned IndexCut::getColumns() const {
  auto *Fixed = dyn_cast<ConstantInt>(Divisor);
  return Fixed ? Fixed->getLimitedValue(MaxMergedExtent) : 0;
}

static bool isIdInX(const Value *V) {
  std::optional<Marker> Kind = getCalledMarker(V);
  return Kind && isItemId(*Kind) && !getDimension(*cast<CallInst>(V));
}

/// Whether \p V grows by one from each item to the next in x, modulo its type.
static bool isFlatIndex(Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  Value *A, *B;
  if (isIdInX(V) || (match(V, m_ZExtOrSExt(m_Value(A))) && isIdInX(A)))
    return true;
  if (Depth == MaxDepth)
    return false;
  if (match(V, m_Trunc(m_Value(A))))
    return isFlatIndex(A, Depth + 1);
  // An `or` is no sum for the items that do not reach it.
  bool IsSum = match(V, m_Add(m_Value(A), m_Value(B)));
  if (IsSum && canHoist(A))
    std::swap(A, B);
  return (IsSum || match(V, m_Sub(m_Value(A), m_Value(B)))) && canHoist(B) &&
         isFlatIndex(A, Depth + 1);
}

static bool isSigned(const Instruction &Division) {
  return Division.getOpcode() == Instruction::SDiv ||
         Division.getOpcode() == Instruction::SRem;
}

static bool isQuotient(const Instruction &Division) {
  return Division.getOpcode() == Instruction::UDiv ||
         Division.getOpcode() == Instruction::SDiv;
}

/// How many times \p Divisor holds that of \p Cut, or 0.
static uint64_t getMultiple(Value *Divisor, const IndexCut &Cut) {
  if (Divisor == Cut.Divisor)
    return 1;
  auto *Fixed = dyn_cast<ConstantInt>(Divisor);
  return Fixed && !Fixed->isNegative() && Cut.getColumns() &&
                 Fixed->getZExtValue() % Cut.getColumns() == 0
             ? Fixed->getZExtValue() / Cut.getColumns()
             : 0;
}

std::optional<IndexCut> weft::findIndexCut(Function &Region) {
  Variant V = getVariant(Region);
  std::optional<IndexCut> Best;
  for (Instruction &I : instructions(Region)) {
    if (!I.isIntDivRem() ||
        !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
      continue;
    IndexCut Cut = {I.getOperand(0), I.getOperand(1), isSigned(I)};
    unsigned Columns = Cut.getColumns();
    // As in `i % (width * height) % width`.
    if (auto *Plane = dyn_cast<BinaryOperator>(Cut.Index);
        Plane && Plane->isIntDivRem() && !isQuotient(*Plane) &&
        isSigned(*Plane) == Cut.IsSigned &&
        getMultiple(Plane->getOperand(1), Cut))
      Cut.Index = Plane->getOperand(0);
    if ((isa<Constant>(Cut.Divisor) && Columns < 2) ||
        Columns == MaxMergedExtent || !canHoist(Cut.Divisor) ||
        !isFlatIndex(Cut.Index))
      continue;
    if (!Best || (Columns && Columns < Best->getColumns()))
      Best = Cut;
  }
  for (unsigned Dim : {2, 1})
    if (Best && V.getMaxExtent(Dim) == 1)
      Best->RowDim = Dim;
  return V.Linear ? std::nullopt : Best;
}

namespace {
/// The parameters that a segment adds. They describe its first item.
enum SegmentParam { FlatId, Quotient, Remainder, Columns, NumSegmentParams };
} // namespace

static Function *copyWithSegmentParams(Function &Region, Type *IndexTy) {
  Type *IdTy = Type::getInt32Ty(Region.getContext());
  auto Params = to_vector(Region.getFunctionType()->params());
  append_values(Params, IdTy, IndexTy, IndexTy, IdTy);
  Function *Body = copyFunction(Region);
  Function *Copy = Function::Create(
      FunctionType::get(Region.getReturnType(), Params, /*isVarArg=*/false),
      Region.getLinkage(), Region.getName() + ".segment", Region.getParent());
  Copy->setAttributes(Region.getAttributes());
  for (auto [Old, New] : zip_first(Body->args(), Copy->args())) {
    Old.replaceAllUsesWith(&New);
    New.takeName(&Old);
  }
  for (Argument &Added : drop_begin(Copy->args(), Region.arg_size()))
    makeContextParam(Added, /*IsCommit=*/false);
  Copy->splice(Copy->end(), Body);
  Body->eraseFromParent();
  return Copy;
}

static Variant getSegmentVariant(Variant V, const IndexCut &Cut) {
  unsigned Box = std::min(UsualBox, V.getExpectedExtent(0).value_or(UsualBox));
  unsigned Columns = Cut.getColumns() ? Cut.getColumns() : AssumedColumns;
  // Ample shares of a range are all alike, and larger than they say.
  if (V.Merged[0] && Box >= UsualBox / 2)
    Box = UsualBox;
  auto Expect = [&](unsigned Dim, unsigned Extent) {
    V.Merged[Dim] = true;
    V.GlobalSize[Dim] = {};
    V.Hints.Share[Dim] = std::max(Extent, 1u);
  };
  Expect(0, std::min(Columns, Box));
  // The pieces at both ends make one row that no tile shares.
  if (Cut.RowDim)
    Expect(*Cut.RowDim, (std::max(Box / Columns, 1u) - 1) | 1);
  return V;
}

/// Replaces the divisions of \p Whole, which is `Row * divisor + Column`, by
/// multiples of the divisor. Such a remainder has the same form.
static void replaceDivisions(Value *Whole, Value *Row, Value *Column,
                             const IndexCut &Cut) {
  for (User *U : to_vector(Whole->users())) {
    auto *I = cast<Instruction>(U);
    uint64_t Multiple = I->isIntDivRem() && I->getOperand(0) == Whole &&
                                isSigned(*I) == Cut.IsSigned
                            ? getMultiple(I->getOperand(1), Cut)
                            : 0;
    if (!Multiple)
      continue;
    IRBuilder<> B(I);
    Value *New = B.CreateBinOp(cast<BinaryOperator>(I)->getOpcode(), Row,
                               ConstantInt::get(I->getType(), Multiple));
    if (!isQuotient(*I)) {
      replaceDivisions(I, New, Column, Cut);
      New = B.CreateAdd(B.CreateMul(New, Cut.Divisor), Column);
    }
    I->replaceAllUsesWith(New);
  }
}

Function *weft::copyForSegments(Function &Region, Optimizer &Passes) {
  Type *IndexTy = findIndexCut(Region)->Index->getType();
  Function *Copy = copyWithSegmentParams(Region, IndexTy);
  const IndexCut Cut = *findIndexCut(*Copy);
  const Variant Flat = getVariant(Region), V = getSegmentVariant(Flat, Cut);
  setVariant(*Copy, V);
  auto Param = [&](SegmentParam Which) {
    return Copy->getArg(Region.arg_size() + Which);
  };

  SmallVector<CallInst *> Ids = findMarkerCalls(*Copy, Marker::LocalId);
  append_range(Ids, findMarkerCalls(*Copy, Marker::GlobalId));
  IRBuilder<> B(&*Copy->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *X = createItemIndex(B, V, 0);
  Value *Y = Cut.RowDim ? createItemIndex(B, V, *Cut.RowDim) : B.getInt32(0);
  Value *Stride = Cut.getColumns() ? cast<Value>(B.getInt32(Cut.getColumns()))
                                   : Param(Columns);
  Value *InBox = B.CreateNUWAdd(
      B.CreateNUWAdd(Param(FlatId), B.CreateNUWMul(Y, Stride)), X);
  replaceDivisions(
      Cut.Index, B.CreateAdd(Param(Quotient), B.CreateZExt(Y, IndexTy)),
      B.CreateAdd(Param(Remainder), B.CreateZExt(X, IndexTy)), Cut);
  for (CallInst *Id : Ids) {
    unsigned Dim = getDimension(*Id);
    if (Dim && Dim != Cut.RowDim)
      continue;
    B.SetInsertPoint(Id);
    Id->replaceAllUsesWith(
        createItemId(B, Flat, *Id, Dim ? B.getInt32(0) : InBox));
    Id->eraseFromParent();
  }
  Passes.run(*Copy, "early-cse,instcombine<no-verify-fixpoint>");
  return Copy;
}

void weft::emitSegments(
    IRBuilderBase &B, const Variant &V, const IndexCut &Cut,
    ArrayRef<Value *> Args, const ItemRanges &Ranges,
    function_ref<void(ArrayRef<Value *>, const ItemRanges &)> Body) {
  Function *Kernel = B.GetInsertBlock()->getParent();
  Type *Ty = Cut.Index->getType(), *IdTy = B.getInt32Ty();
  Value *One = ConstantInt::get(Ty, 1);
  auto Min = [&](Value *L, Value *R) {
    return B.CreateBinaryIntrinsic(Intrinsic::umin, L, R);
  };

  BasicBlock *Before = B.GetInsertBlock();
  auto *Header = BasicBlock::Create(B.getContext(), "segment", Kernel);
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *First = B.CreatePHI(IdTy, 2, "segment.first");
  First->addIncoming(Ranges[0].Begin, Before);

  // No item need reach the division, so its operands may be anything.
  Hoister Outside(B, Args,
                  [&](CallInst &Id) { return createItemId(B, V, Id, First); });
  Value *Index = Outside.hoistAndFreeze(Cut.Index);
  Value *Divisor = Outside.hoistAndFreeze(Cut.Divisor);
  unsigned Bits = Ty->getIntegerBitWidth();
  Value *Last =
      ConstantInt::get(Ty, Cut.IsSigned ? APInt::getSignedMaxValue(Bits)
                                        : APInt::getMaxValue(Bits));
  Value *Traps = B.CreateIsNull(Divisor);
  if (Cut.IsSigned)
    Traps = B.CreateOr(
        Traps,
        B.CreateAnd(B.CreateICmpEQ(Index, B.CreateNot(Last)),
                    B.CreateICmpEQ(Divisor, Constant::getAllOnesValue(Ty))));
  Divisor = B.CreateSelect(Traps, One, Divisor);
  Value *Row = Cut.IsSigned ? B.CreateSDiv(Index, Divisor)
                            : B.CreateUDiv(Index, Divisor);
  Value *Column = B.CreateSub(Index, B.CreateMul(Row, Divisor));

  // A segment ends before the index wraps. A negative number has one item.
  Value *Left = Min(B.CreateZExt(B.CreateSub(Ranges[0].End, First), Ty),
                    B.CreateBinaryIntrinsic(Intrinsic::uadd_sat,
                                            B.CreateSub(Last, Index), One));
  Value *Items = Min(Left, B.CreateSub(Divisor, Column)), *Rows = One;
  if (Cut.RowDim)
    Rows = B.CreateSelect(B.CreateICmpEQ(Items, Divisor),
                          B.CreateUDiv(Left, Divisor), One);
  if (Cut.IsSigned) {
    Value *IsNegative = B.CreateIsNeg(B.CreateOr(Index, Divisor));
    Items = B.CreateSelect(IsNegative, One, Items);
    Rows = B.CreateSelect(IsNegative, One, Rows);
  }
  Items = B.CreateTrunc(Items, IdTy);
  Rows = B.CreateTrunc(Rows, IdTy);

  ItemRanges Segment = Ranges;
  Segment[0] = {B.getInt32(0), Items};
  if (Cut.RowDim)
    Segment[*Cut.RowDim] = {B.getInt32(0), Rows};
  SmallVector<Value *> SegmentArgs(Args);
  append_values(SegmentArgs, First, Row, Column, Items);
  assert(SegmentArgs.size() == Args.size() + NumSegmentParams);
  Body(SegmentArgs, Segment);

  Value *Next = B.CreateNUWAdd(First, B.CreateNUWMul(Items, Rows));
  First->addIncoming(Next, B.GetInsertBlock());
  auto *Done = BasicBlock::Create(B.getContext(), "segment.done", Kernel);
  B.CreateCondBr(B.CreateICmpULT(Next, Ranges[0].End), Header, Done);
  B.SetInsertPoint(Done);
}
