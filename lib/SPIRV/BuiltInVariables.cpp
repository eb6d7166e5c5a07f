//===- BuiltInVariables.cpp - Ids and sizes as OpenCL C's calls -----------===//

#include "BuiltinCalls.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace weft::spirv;

namespace {
struct WorkItemFunction {
  uint32_t BuiltIn;
  StringLiteral Name;
  unsigned Bits;
  /// 3 means that the function takes a dimension.
  unsigned Width;
};

/// Replaces the uses of one variable.
struct BuiltInLowering {
  Value *createCall(Value *Dim);
  Value *createWhole();
  void replaceLoads(Value *Pointer, uint64_t Offset);
  void replaceLoad(LoadInst &Load, uint64_t Offset);
  void copyToFunctions();

  Reader &R;
  const WorkItemFunction &Source;
  GlobalVariable &Variable;
};
} // namespace

static constexpr WorkItemFunction WorkItemFunctions[] = {
    {spv::BuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size", 64, 3},
    {spv::BuiltInGlobalInvocationId, "get_global_id", 64, 3},
    {spv::BuiltInGlobalLinearId, "get_global_linear_id", 64, 1},
    {spv::BuiltInGlobalOffset, "get_global_offset", 64, 3},
    {spv::BuiltInGlobalSize, "get_global_size", 64, 3},
    {spv::BuiltInLocalInvocationId, "get_local_id", 64, 3},
    {spv::BuiltInLocalInvocationIndex, "get_local_linear_id", 64, 1},
    {spv::BuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups", 32, 1},
    {spv::BuiltInNumSubgroups, "get_num_sub_groups", 32, 1},
    {spv::BuiltInNumWorkgroups, "get_num_groups", 64, 3},
    {spv::BuiltInSubgroupEqMask, "get_sub_group_eq_mask", 32, 4},
    {spv::BuiltInSubgroupGeMask, "get_sub_group_ge_mask", 32, 4},
    {spv::BuiltInSubgroupGtMask, "get_sub_group_gt_mask", 32, 4},
    {spv::BuiltInSubgroupId, "get_sub_group_id", 32, 1},
    {spv::BuiltInSubgroupLeMask, "get_sub_group_le_mask", 32, 4},
    {spv::BuiltInSubgroupLocalInvocationId, "get_sub_group_local_id", 32, 1},
    {spv::BuiltInSubgroupLtMask, "get_sub_group_lt_mask", 32, 4},
    {spv::BuiltInSubgroupMaxSize, "get_max_sub_group_size", 32, 1},
    {spv::BuiltInSubgroupSize, "get_sub_group_size", 32, 1},
    {spv::BuiltInWorkDim, "get_work_dim", 32, 1},
    {spv::BuiltInWorkgroupId, "get_group_id", 64, 3},
    {spv::BuiltInWorkgroupSize, "get_local_size", 64, 3}};

FunctionType *weft::spirv::getWorkItemFunctionType(Reader &R,
                                                   StringRef Symbol) {
  for (const WorkItemFunction &Row : WorkItemFunctions) {
    bool TakesDim = Row.Width == 3;
    if (Symbol !=
        ("_Z" + Twine(Row.Name.size()) + Row.Name + (TakesDim ? "j" : "v"))
            .str())
      continue;
    Type *Result = R.getIntNTy(Row.Bits);
    if (TakesDim)
      return FunctionType::get(Result, R.getInt32Ty(), /*isVarArg=*/false);
    return FunctionType::get(
        Row.Width == 1 ? Result : FixedVectorType::get(Result, Row.Width),
        /*isVarArg=*/false);
  }
  return nullptr;
}

Value *BuiltInLowering::createCall(Value *Dim) {
  return callBuiltin(R, Source.Name, R.getInt64Ty(),
                     {R.CreateZExtOrTrunc(Dim, R.getInt32Ty())});
}

Value *BuiltInLowering::createWhole() {
  Type *Ty = Variable.getValueType();
  if (Source.Width != 3)
    return callBuiltin(R, Source.Name, Ty);
  Value *Whole = PoisonValue::get(Ty);
  for (unsigned Dim : {0, 1, 2})
    Whole = R.CreateInsertElement(Whole, createCall(R.getInt32(Dim)), Dim);
  return Whole;
}

static void replace(Instruction &Old, Value *New) {
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// Asks only for the dimensions that are used.
void BuiltInLowering::replaceLoad(LoadInst &Load, uint64_t Offset) {
  R.SetInsertPoint(&Load);
  if (Source.Width == 3 && Load.getType()->isIntegerTy(64) && Offset % 8 == 0 &&
      Offset < 24)
    return replace(Load, createCall(R.getInt32(Offset / 8)));
  if (Offset || Load.getType() != Variable.getValueType())
    return;
  for (User *U : make_early_inc_range(Load.users()))
    if (auto *Extract = dyn_cast<ExtractElementInst>(U);
        Extract && Source.Width == 3) {
      R.SetInsertPoint(Extract);
      replace(*Extract, createCall(Extract->getIndexOperand()));
    }
  R.SetInsertPoint(&Load);
  replace(Load,
          Load.use_empty() ? PoisonValue::get(Load.getType()) : createWhole());
}

/// Constants have been folded, so each address is a few steps from its base.
void BuiltInLowering::replaceLoads(Value *Pointer, uint64_t Offset) {
  for (User *U : to_vector(Pointer->users())) {
    APInt More(64, 0);
    auto *Step = dyn_cast<GEPOperator>(U);
    if (auto *Load = dyn_cast<LoadInst>(U))
      replaceLoad(*Load, Offset);
    else if (isa<ConstantExpr>(U) && (isa<AddrSpaceCastOperator>(U) ||
                                      (Step && Step->accumulateConstantOffset(
                                                   R.M.getDataLayout(), More))))
      replaceLoads(U, Offset + More.getZExtValue());
  }
}

/// Any other use gets the address of a private copy.
void BuiltInLowering::copyToFunctions() {
  Constant *Address = &Variable;
  convertUsersOfConstantsToInstructions(Address);
  Variable.removeDeadConstantUsers();
  DenseMap<Function *, Value *> Copies;
  for (Use &U : make_early_inc_range(Variable.uses())) {
    auto *At = dyn_cast<Instruction>(U.getUser());
    if (!R.require(At, "another variable holds its address"))
      return;
    Function *F = At->getFunction();
    Value *&Copy = Copies[F];
    if (!Copy) {
      R.SetInsertPoint(F->getEntryBlock().getTerminator());
      Value *Slot = createVariable(R, Variable.getValueType());
      R.CreateStore(createWhole(), Slot);
      Copy = R.CreateAddrSpaceCast(Slot, Variable.getType());
    }
    U.set(Copy);
  }
}

void weft::spirv::lowerBuiltInVariables(Reader &R) {
  for (const Inst *I : R.BuiltIns) {
    R.visit(*I);
    auto *Variable =
        cast<GlobalVariable>(std::exchange(R.Definitions[I->Result].IR, {}));
    const auto *Source = find_if(WorkItemFunctions, [&](const auto &Row) {
      return R.Notes.getNumber(I->Result, spv::DecorationBuiltIn) ==
             Row.BuiltIn;
    });
    if (!R.require(Source != std::end(WorkItemFunctions),
                   "the built-in variable is not one of OpenCL's"))
      return;
    Type *Ty = Variable->getValueType();
    if (!R.require(Ty->isIntOrIntVectorTy(Source->Bits) &&
                       getWidth(Ty) == Source->Width,
                   "the built-in variable has the wrong type"))
      return;
    BuiltInLowering Lowering{R, *Source, *Variable};
    Lowering.replaceLoads(Variable, 0);
    Lowering.copyToFunctions();
    if (R.hasFailed())
      return;
    Variable->eraseFromParent();
  }
}
