//===- ExpandOps.cpp - Operations that upstream does not convert ----------===//
//
// Each is rewritten in terms of others that it does.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "weft/MLIR/Passes.h"

using namespace mlir;

/// Squares and multiplies, once for each bit of the exponent.
static LogicalResult expandPower(math::IPowIOp Op, PatternRewriter &B) {
  Location Loc = Op.getLoc();
  auto Element = dyn_cast<IntegerType>(getElementTypeOrSelf(Op.getType()));
  if (!Element)
    return failure();
  Value Zero = createScalarOrSplatConstant(B, Loc, Op.getType(), 0);
  Value One = createScalarOrSplatConstant(B, Loc, Op.getType(), 1);
  auto Index = [&](int64_t N) {
    return arith::ConstantIndexOp::create(B, Loc, N).getResult();
  };
  auto Compare = [&](arith::CmpIPredicate How, Value L, Value R) {
    return arith::CmpIOp::create(B, Loc, How, L, R);
  };
  auto Step = [&](OpBuilder &, Location, Value, ValueRange Carried) {
    Value Product = Carried[0], Square = Carried[1], Bits = Carried[2];
    Value IsOdd = Compare(arith::CmpIPredicate::ne,
                          arith::AndIOp::create(B, Loc, Bits, One), Zero);
    Value Factor = arith::SelectOp::create(B, Loc, IsOdd, Square, One);
    Value Next[] = {arith::MulIOp::create(B, Loc, Product, Factor),
                    arith::MulIOp::create(B, Loc, Square, Square),
                    arith::ShRUIOp::create(B, Loc, Bits, One)};
    scf::YieldOp::create(B, Loc, Next);
  };
  Value Power =
      scf::ForOp::create(B, Loc, Index(0), Index(Element.getWidth()), Index(1),
                         ValueRange{One, Op.getLhs(), Op.getRhs()}, Step)
          .getResult(0);
  // A negative power of anything but 1 and -1 rounds to zero.
  Value IsFraction = arith::AndIOp::create(
      B, Loc, Compare(arith::CmpIPredicate::slt, Op.getRhs(), Zero),
      Compare(arith::CmpIPredicate::ne,
              math::AbsIOp::create(B, Loc, Op.getLhs()), One));
  B.replaceOpWithNewOp<arith::SelectOp>(Op, IsFraction, Zero, Power);
  return success();
}

/// Upstream's own expansion swaps the bounds.
static LogicalResult expandClamp(math::ClampFOp Op, PatternRewriter &B) {
  Value Capped =
      arith::MinimumFOp::create(B, Op.getLoc(), Op.getValue(), Op.getMax());
  B.replaceOpWithNewOp<arith::MaximumFOp>(Op, Capped, Op.getMin());
  return success();
}

/// LLVM has no atomic product.
static LogicalResult expandProduct(memref::AtomicRMWOp Op, PatternRewriter &B) {
  if (Op.getKind() != arith::AtomicRMWKind::mulf &&
      Op.getKind() != arith::AtomicRMWKind::muli)
    return failure();
  Location Loc = Op.getLoc();
  auto Loop = memref::GenericAtomicRMWOp::create(B, Loc, Op.getMemref(),
                                                 Op.getIndices());
  B.setInsertionPointToEnd(Loop.getBody());
  memref::AtomicYieldOp::create(B, Loc,
                                arith::getReductionOp(Op.getKind(), B, Loc,
                                                      Loop.getCurrentValue(),
                                                      Op.getValue()));
  B.replaceOp(Op, Loop);
  return success();
}

/// LLVM's compare-exchange takes no floats, so this works on their bits.
static LogicalResult expandFloatExchange(memref::GenericAtomicRMWOp Op,
                                         PatternRewriter &B) {
  auto Float = dyn_cast<FloatType>(Op.getType());
  if (!Float)
    return failure();
  Location Loc = Op.getLoc();
  Type Bits = B.getIntegerType(Float.getWidth());
  // Both memrefs become one type in LLVM, and the cast then folds away.
  Type ViewType = Op.getMemref().getType().clone(Bits);
  auto View =
      UnrealizedConversionCastOp::create(B, Loc, ViewType, Op.getMemref());
  auto Loop = memref::GenericAtomicRMWOp::create(B, Loc, View.getResult(0),
                                                 Op.getIndices());
  Value Old = arith::BitcastOp::create(B, Loc, Float, Loop.getResult());

  B.setInsertionPointToEnd(Loop.getBody());
  Value Now = arith::BitcastOp::create(B, Loc, Float, Loop.getCurrentValue());
  B.mergeBlocks(Op.getBody(), Loop.getBody(), Now);
  auto Yield = cast<memref::AtomicYieldOp>(Loop.getBody()->getTerminator());
  B.setInsertionPoint(Yield);
  B.replaceOpWithNewOp<memref::AtomicYieldOp>(
      Yield, arith::BitcastOp::create(B, Loc, Bits, Yield.getResult()));
  B.replaceOp(Op, Old);
  return success();
}

static bool isPacked(Value MemRef) {
  auto Ranked = dyn_cast<MemRefType>(MemRef.getType());
  return Ranked && Ranked.getLayout().isIdentity();
}

/// Sets each element of \p To to \p From, or to its element if it is a memref.
static void createStores(OpBuilder &B, Location Loc, Value To, Value From) {
  SmallVector<Value> Sizes = getValueOrCreateConstantIndexOp(
      B, Loc, memref::getMixedSizes(B, Loc, To));
  SmallVector<Value> Zeros(Sizes.size(),
                           arith::ConstantIndexOp::create(B, Loc, 0));
  SmallVector<Value> Ones(Sizes.size(),
                          arith::ConstantIndexOp::create(B, Loc, 1));
  scf::buildLoopNest(
      B, Loc, Zeros, Sizes, Ones, [&](OpBuilder &In, Location, ValueRange At) {
        Value Element = isa<MemRefType>(From.getType())
                            ? memref::LoadOp::create(In, Loc, From, At)
                            : From;
        memref::StoreOp::create(In, Loc, Element, To, At);
      });
}

/// Upstream would call a library that kernels do not have.
static LogicalResult expandCopy(memref::CopyOp Op, PatternRewriter &B) {
  if (!Op->getParentOfType<gpu::GPUModuleOp>() ||
      !llvm::all_of(Op->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
      llvm::all_of(Op->getOperands(), isPacked))
    return failure();
  createStores(B, Op.getLoc(), Op.getTarget(), Op.getSource());
  B.eraseOp(Op);
  return success();
}

/// The host waits for the dependencies, and then does the work itself.
template <typename OpT>
static LogicalResult runOnHost(OpT Op, Value From, PatternRewriter &B) {
  gpu::WaitOp::create(B, Op.getLoc(), Type(), Op.getAsyncDependencies());
  createStores(B, Op.getLoc(), Op.getDst(), From);
  if (Value Token = Op.getAsyncToken())
    B.replaceOpWithNewOp<gpu::WaitOp>(Op, Token.getType(), ValueRange());
  else
    B.eraseOp(Op);
  return success();
}

static LogicalResult expandMemcpy(gpu::MemcpyOp Op, PatternRewriter &B) {
  if (isPacked(Op.getDst()) && isPacked(Op.getSrc()))
    return failure();
  return runOnHost(Op, Op.getSrc(), B);
}

static LogicalResult expandMemset(gpu::MemsetOp Op, PatternRewriter &B) {
  Type Element = Op.getValue().getType();
  if (isPacked(Op.getDst()) && Element.isIntOrFloat() &&
      llvm::is_contained({16u, 32u}, Element.getIntOrFloatBitWidth()))
    return failure();
  return runOnHost(Op, Op.getValue(), B);
}

namespace {
struct ExpandOpsPass : PassWrapper<ExpandOpsPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandOpsPass)

  StringRef getArgument() const override { return "weft-expand-ops"; }
  StringRef getDescription() const override {
    return "Rewrite operations that upstream does not convert";
  }

  void getDependentDialects(DialectRegistry &Registry) const override {
    Registry
        .insert<arith::ArithDialect, memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    RewritePatternSet Patterns(&getContext());
    Patterns.add(expandPower).add(expandClamp);
    Patterns.add(expandProduct).add(expandFloatExchange);
    Patterns.add(expandCopy).add(expandMemcpy).add(expandMemset);
    if (failed(applyPatternsGreedily(getOperation(), std::move(Patterns))))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> weft::createExpandOpsPass() {
  return std::make_unique<ExpandOpsPass>();
}
