//===- Remarks.cpp - What the pipelines say of their decisions ------------===//

#include "weft/IR/Remarks.h"
#include "weft/IR/Variant.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;
using namespace weft;

using Arg = DiagnosticInfoOptimizationBase::Argument;

static const char PassName[] = "weft";

bool weft::wantsRemarks(const Function &F) {
  const LLVMContext &Context = F.getContext();
  return Context.getLLVMRemarkStreamer() ||
         Context.getDiagHandlerPtr()->isPassedOptRemarkEnabled(PassName);
}

/// Phis and what passes have made often have no line, so they borrow that of
/// the next instruction which does.
static DebugLoc findLocation(const Instruction &I) {
  for (const Instruction *At = &I; At; At = At->getNextNode())
    if (At->getDebugLoc() && At->getDebugLoc().getLine())
      return At->getDebugLoc();
  return {};
}

using Describer = function_ref<void(OptimizationRemark &)>;

static void emit(const BasicBlock &BB, const DebugLoc &At, StringRef Name,
                 Describer Describe) {
  if (!wantsRemarks(*BB.getParent()))
    return;
  OptimizationRemark R(PassName, Name, At, &BB);
  Describe(R);
  BB.getContext().diagnose(R);
}

static void emit(const Instruction &I, StringRef Name, Describer Describe) {
  emit(*I.getParent(), findLocation(I), Name, Describe);
}

void weft::remarkRegion(const Function &F, const DebugLoc &At,
                        const RegionRemark &Region) {
  emit(F.getEntryBlock(), At, "Region", [&](OptimizationRemark &R) {
    R << "region " << Arg("Region", Region.Index) << ": width "
      << Arg("Width", Region.Width);
    if (Region.Vectors > 1)
      R << ", " << Arg("Vectors", Region.Vectors) << " vectors a step";
    if (Region.Rows > 1)
      R << ", " << Arg("Rows", Region.Rows) << " rows a step";
    if (!Region.Order.empty())
      R << ", loop order " << Arg("Order", Region.Order);
    if (!Region.Reason.empty())
      R << ", because " << Arg("Reason", Region.Reason);
  });
}

/// Says which source variable \p V is or holds, if anything does.
static const DbgVariableRecord *findVariable(const Value &V) {
  SmallVector<DbgVariableRecord *> Records;
  findDbgUsers(const_cast<Value *>(&V), Records);
  return Records.empty() ? nullptr : Records.front();
}

void weft::remarkContext(ArrayRef<const Instruction *> Defs, ContextHome Home,
                         uint64_t Bytes) {
  const DbgVariableRecord *Record = nullptr;
  for (const Instruction *Def : Defs)
    Record = Record ? Record : findVariable(*Def);
  // The user has never heard of such a value, and it takes no space.
  if (!Record && Home == ContextHome::Recomputed)
    return;
  DebugLoc At = findLocation(*Defs.front());
  if (const DILocalVariable *Variable =
          Record ? Record->getVariable() : nullptr)
    At = DILocation::get(Variable->getContext(), Variable->getLine(), 0,
                         Variable->getScope());
  emit(*Defs.front()->getParent(), At, "Context", [&](OptimizationRemark &R) {
    if (Record)
      R << "'" << Arg("Variable", Record->getVariable()->getName()) << "'";
    else
      R << "a value";
    R << " crosses a barrier: ";
    if (Home == ContextHome::Recomputed)
      R << Arg("Home", "recomputed");
    else
      R << Arg("Bytes", Bytes) << (Bytes == 1 ? " byte, " : " bytes, ")
        << Arg("Home", Home == ContextHome::Uniform ? "uniform" : "per item");
  });
}

void weft::remarkBranch(const Instruction &Branch, BranchKind Kind) {
  emit(Branch, "Branch", [&](OptimizationRemark &R) {
    if (Kind == BranchKind::Bound)
      R << "this guard became a " << Arg("Kind", "loop bound");
    else if (Kind == BranchKind::DivergentLoop)
      R << Arg("Kind", "divergent loop");
    else
      R << Arg("Kind", Kind == BranchKind::Uniform ? "uniform" : "divergent")
        << " branch";
  });
}

/// What is accessed, and as which type.
static std::pair<const Value *, Type *> getOperands(const Instruction &Access) {
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&Access))
    return {RMW->getPointerOperand(), RMW->getType()};
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Access))
    return {Exchange->getPointerOperand(),
            Exchange->getCompareOperand()->getType()};
  return {getLoadStorePointerOperand(&Access), getLoadStoreType(&Access)};
}

static StringRef getPattern(const Instruction &I, const AccessRemark &Access,
                            int64_t Bytes) {
  if (Access.Spaced)
    return "strided";
  if (Access.PieceLanes)
    return "piecewise";
  if (Access.Permuted)
    return "permuted";
  if (!Access.Stride)
    return isa<LoadInst>(I) ? "gather" : "scatter";
  if (*Access.Stride == 0)
    return "uniform";
  return std::abs(*Access.Stride) == Bytes ? "contiguous" : "strided";
}

static StringRef getMemory(const Value *Object) {
  if (isa<AllocaInst>(Object) || getStorageKind(Object))
    return "private";
  auto *Param = dyn_cast<Argument>(Object);
  if (isLocalVariable(Object) ||
      (Param && getParamKind(*Param) == WEFT_PARAM_LOCAL))
    return "local";
  return Param || isa<GlobalVariable>(Object) ? "global" : "";
}

void weft::remarkAccess(const Instruction &I, const AccessRemark &Access) {
  emit(I, "Access", [&](OptimizationRemark &R) {
    auto [Pointer, Ty] = getOperands(I);
    int64_t Bytes =
        Access.Bytes ? Access.Bytes : I.getDataLayout().getTypeAllocSize(Ty);
    StringRef Operation = isa<LoadInst>(I)    ? "load"
                          : isa<StoreInst>(I) ? "store"
                                              : "atomic";
    R << Arg("Bytes", Bytes) << "-byte ";
    if (StringRef Memory = getMemory(getUnderlyingObject(Pointer, 0));
        !Memory.empty())
      R << Arg("Memory", Memory) << " ";
    StringRef Pattern = getPattern(I, Access, Bytes);
    R << Arg("Operation", Operation) << ": " << Arg("Pattern", Pattern);
    if (Access.Spaced)
      R << " by a size known at run time";
    else if (Pattern == "strided")
      R << " by " << Arg("Stride", *Access.Stride) << " bytes";
    if (Access.Tested)
      R << ", if a test at run time agrees";
    if (Access.Segments)
      R << ", " << Arg("Segments", Access.Segments)
        << (Access.Segments == 1 ? " segment" : " segments") << " per warp";
  });
}

void weft::remarkImage(const Instruction &I, const ImageRemark &Image) {
  emit(I, "Image", [&](OptimizationRemark &R) {
    R << "image " << Arg("Operation", Image.Filter.empty() ? "write" : "read");
    if (Image.PixelBytes)
      R << " of " << Arg("Bytes", Image.PixelBytes) << "-byte pixels";
    else
      R << " of any format";
    if (!Image.Filter.empty())
      R << ", " << Arg("Filter", Image.Filter) << " filter";
  });
}

void weft::remarkSerialCall(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  // Such as a builtin's path for huge arguments.
  if (Call && Call->hasFnAttr(Attribute::Cold))
    return;
  emit(I, "Call", [&](OptimizationRemark &R) {
    R << "'"
      << Arg("Callee", Callee ? demangle(Callee->getName()) : I.getOpcodeName())
      << "' runs once for each lane";
  });
}

void weft::remarkFootprint(const Instruction &I,
                           const FootprintRemark &Access) {
  emit(I, "Footprint", [&](OptimizationRemark &R) {
    R << Arg("Operation", Access.Writes ? "write" : "read") << "s '"
      << Arg("Buffer", Access.Buffer) << "' ";
    if (Access.WhyAnywhere.empty())
      R << "at byte " << Arg("Offset", Access.Offset);
    else
      R << "anywhere, because " << Arg("Reason", Access.WhyAnywhere);
  });
}

void weft::remarkRunsAlone(const Function &Kernel, StringRef Reason) {
  emit(Kernel.getEntryBlock(), {}, "Footprint", [&](OptimizationRemark &R) {
    R << "its launches overlap no others, because " << Arg("Reason", Reason);
  });
}

void weft::remarkMapping(const Function &Kernel, StringRef Mapping,
                         const Twine &Reason) {
  if (!wantsRemarks(Kernel))
    return;
  OptimizationRemark R(PassName, "Mapping", &Kernel);
  R << "mapping " << Arg("Mapping", Mapping);
  if (std::string Text = Reason.str(); !Text.empty())
    R << ", because " << Arg("Reason", Text);
  Kernel.getContext().diagnose(R);
}
