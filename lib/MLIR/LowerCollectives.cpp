//===- LowerCollectives.cpp - Reductions, shuffles and subgroup ids -------===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "weft/MLIR/Passes.h"
#include "weft/MLIR/SubgroupCalls.h"

using namespace mlir;
using namespace weft;

/// Calls a function of SubgroupCalls.h in place of \p Op.
static Value createCall(PatternRewriter &B, Operation *Op, const Twine &Name,
                        Type Result, ValueRange Args) {
  std::string Symbol;
  llvm::raw_string_ostream(Symbol) << Name << '.' << Result;
  auto Module = Op->getParentOfType<gpu::GPUModuleOp>();
  auto Callee = Module.lookupSymbol<func::FuncOp>(Symbol);
  if (!Callee) {
    OpBuilder::InsertionGuard Guard(B);
    B.setInsertionPointToStart(Module.getBody());
    Callee = func::FuncOp::create(B, Op->getLoc(), Symbol,
                                  B.getFunctionType(Args.getTypes(), Result));
    Callee.setPrivate();
  }
  return func::CallOp::create(B, Op->getLoc(), Callee, Args).getResult(0);
}

static Value createShuffle(PatternRewriter &B, Operation *Op, Value V,
                           Value Lane) {
  return createCall(B, Op, ShuffleCall, V.getType(), {V, Lane});
}

static Value createLaneId(OpBuilder &B, Location Loc) {
  Value Id = gpu::LaneIdOp::create(B, Loc, /*upperBound=*/nullptr);
  return arith::IndexCastUIOp::create(B, Loc, B.getI32Type(), Id);
}

static Value createIsBelow(OpBuilder &B, Location Loc, Value L, Value R) {
  return arith::CmpIOp::create(B, Loc, arith::CmpIPredicate::ult, L, R);
}

static Value createSourceLane(OpBuilder &B, gpu::ShuffleOp Op, Value Lane) {
  switch (Op.getMode()) {
  case gpu::ShuffleMode::XOR:
    return arith::XOrIOp::create(B, Op.getLoc(), Lane, Op.getOffset());
  case gpu::ShuffleMode::UP:
    return arith::SubIOp::create(B, Op.getLoc(), Lane, Op.getOffset());
  case gpu::ShuffleMode::DOWN:
    return arith::AddIOp::create(B, Op.getLoc(), Lane, Op.getOffset());
  case gpu::ShuffleMode::IDX:
    return Op.getOffset();
  }
  llvm_unreachable("unknown shuffle mode");
}

/// As on a GPU, a lane whose source lies beyond the width keeps its own value.
static LogicalResult lowerShuffle(gpu::ShuffleOp Op, PatternRewriter &B) {
  Location Loc = Op.getLoc();
  Value Source = createSourceLane(B, Op, createLaneId(B, Loc));
  Value Valid = createIsBelow(B, Loc, Source, Op.getWidth());
  Value Moved = createShuffle(B, Op, Op.getValue(), Source);
  Value Result = arith::SelectOp::create(B, Loc, Valid, Moved, Op.getValue());
  B.replaceOp(Op, {Result, Valid});
  return success();
}

static LogicalResult lowerRotate(gpu::RotateOp Op, PatternRewriter &B) {
  Location Loc = Op.getLoc();
  auto Constant = [&](uint32_t N) -> Value {
    return arith::ConstantIntOp::create(B, Loc, int32_t(N), 32);
  };
  Value Lane = createLaneId(B, Loc);
  Value Next = arith::AddIOp::create(B, Loc, Lane, Constant(Op.getOffset()));
  Value Low = arith::AndIOp::create(B, Loc, Next, Constant(Op.getWidth() - 1));
  Value High = arith::AndIOp::create(B, Loc, Lane, Constant(-Op.getWidth()));
  Value Source = arith::OrIOp::create(B, Loc, Low, High);
  B.replaceOp(Op, {createShuffle(B, Op, Op.getValue(), Source),
                   createIsBelow(B, Loc, Lane, Constant(Op.getWidth()))});
  return success();
}

static LogicalResult lowerBroadcast(gpu::SubgroupBroadcastOp Op,
                                    PatternRewriter &B) {
  Type Ty = Op.getType();
  if (auto Vector = dyn_cast<VectorType>(Ty); Vector && Vector.getRank() == 1)
    Ty = Vector.getElementType();
  if (!Ty.isIntOrIndexOrFloat())
    return failure();
  Value Lane = Op.getLane();
  if (!Lane)
    Lane = createCall(B, Op, FirstLaneCall, B.getI32Type(), {});
  B.replaceOp(Op, createShuffle(B, Op, Op.getSrc(), Lane));
  return success();
}

/// Upstream's butterfly of shuffles would read lanes that are inactive, or lie
/// past the end of the workgroup. It is left only the reductions in clusters.
static LogicalResult lowerReduce(gpu::SubgroupReduceOp Op, PatternRewriter &B) {
  if (Op.getClusterSize())
    return failure();
  B.replaceOp(Op, createCall(B, Op,
                             ReduceCall + "." + gpu::stringifyEnum(Op.getOp()),
                             Op.getType(), Op.getValue()));
  return success();
}

static LogicalResult lowerSubgroupSize(gpu::SubgroupSizeOp Op,
                                       PatternRewriter &B) {
  B.replaceOpWithNewOp<arith::ConstantIndexOp>(Op, MLIRSubgroupSize);
  return success();
}

static LogicalResult lowerNumSubgroups(gpu::NumSubgroupsOp Op,
                                       PatternRewriter &B) {
  Location Loc = Op.getLoc();
  Value Items = gpu::BlockDimOp::create(B, Loc, gpu::Dimension::x);
  for (gpu::Dimension Dim : {gpu::Dimension::y, gpu::Dimension::z})
    Items = arith::MulIOp::create(B, Loc, Items,
                                  gpu::BlockDimOp::create(B, Loc, Dim));
  B.replaceOpWithNewOp<arith::CeilDivUIOp>(
      Op, Items, arith::ConstantIndexOp::create(B, Loc, MLIRSubgroupSize));
  return success();
}

static void populatePatterns(RewritePatternSet &Patterns) {
  populateGpuAllReducePatterns(Patterns);
  populateGpuSubgroupIdPatterns(Patterns);
  populateGpuBreakDownSubgroupReducePatterns(Patterns, 64);
  for (unsigned Bits : {32, 64})
    populateGpuLowerClusteredSubgroupReduceToShufflePatterns(
        Patterns, MLIRSubgroupSize, Bits, /*benefit=*/Bits == 32 ? 2 : 1);
  Patterns.add(lowerReduce, /*benefit=*/3);
  Patterns.add(lowerShuffle).add(lowerRotate).add(lowerBroadcast);
  Patterns.add(lowerSubgroupSize).add(lowerNumSubgroups);
  // Upstream's pass for these runs only on func.func.
  vector::populateVectorMultiReductionLoweringPatterns(
      Patterns, vector::VectorMultiReductionLowering::InnerParallel);
  vector::populateVectorScanLoweringPatterns(Patterns);
}

namespace {
struct LowerCollectivesPass
    : PassWrapper<LowerCollectivesPass, OperationPass<gpu::GPUModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerCollectivesPass)

  StringRef getArgument() const override { return "weft-lower-collectives"; }
  StringRef getDescription() const override {
    return "Lower reductions, shuffles and subgroup ids";
  }

  void getDependentDialects(DialectRegistry &Registry) const override {
    Registry
        .insert<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect,
                index::IndexDialect, memref::MemRefDialect, ub::UBDialect,
                vector::VectorDialect>();
  }

  void runOnOperation() override {
    RewritePatternSet Patterns(&getContext());
    populatePatterns(Patterns);
    if (failed(applyPatternsGreedily(getOperation(), std::move(Patterns))))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> weft::createLowerCollectivesPass() {
  return std::make_unique<LowerCollectivesPass>();
}
