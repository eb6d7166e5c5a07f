//===- FindFootprint.cpp - Bounds the bytes that a kernel touches ---------===//

#include "IndexBounds.h"
#include "weft/Analysis/KernelEffects.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// The runtime evaluates all of a footprint for each slab of a launch.
static constexpr unsigned MaxAccesses = 256;

static bool isBuffer(const Argument &Param) {
  return is_contained({WEFT_PARAM_GLOBAL, WEFT_PARAM_CONSTANT},
                      getParamKind(Param));
}

/// Launches that overlap interleave their accesses in another order.
static bool dependsOnOrder(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && (Update->isFloatingPointOperation() ||
                    Update->getOperation() == AtomicRMWInst::Xchg);
}

static StringRef findWhyAlone(const KernelEffects &Effects) {
  if (Effects.CallsOut)
    return "it may print, allocate, trap or read a clock";
  if (Effects.UnknownCalls)
    return "it calls through a pointer";
  if (Effects.UnknownReads || Effects.UnknownWrites)
    return "it uses a pointer that cannot be traced to a parameter";
  if (Effects.MayWait)
    return "it may wait for another item";
  if (Effects.PollsOutside || Effects.OrdersAccesses)
    return "it communicates through atomic or volatile accesses";
  for (const auto &[Pointer, Through] : Effects.Pointers) {
    const auto *Param = dyn_cast<Argument>(Pointer);
    if (!Param && Through.Written)
      return "it writes a variable of the program";
    if (!Param || Param->hasByValAttr() ||
        getParamKind(*Param) == WEFT_PARAM_LOCAL || Through.Accesses.empty())
      continue;
    if (!isBuffer(*Param))
      return "it uses a pointer that is passed as a plain value";
    for (const PointerUse &Use : Through.Accesses)
      if (dependsOnOrder(*Use.Site))
        return "the result of its atomic updates depends on their order";
  }
  return "";
}

/// The bytes that \p I touches at each of its pointers, if that is a constant.
static std::optional<uint32_t> getAccessBytes(const Instruction &I) {
  const DataLayout &DL = I.getDataLayout();
  uint64_t Bytes = UINT64_MAX;
  if (isa<LoadInst, StoreInst>(I))
    Bytes = DL.getTypeStoreSize(getLoadStoreType(&I));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Bytes = DL.getTypeStoreSize(I.getOperand(1)->getType());
  else if (const auto *Block = dyn_cast<MemIntrinsic>(&I))
    if (std::optional<APInt> Length = Block->getLengthInBytes())
      Bytes = Length->getLimitedValue();
  return isUInt<32>(Bytes) ? std::optional<uint32_t>(Bytes) : std::nullopt;
}

namespace {
class FootprintFinder {
public:
  explicit FootprintFinder(Function &Kernel) : Kernel(Kernel), Bounds(Kernel) {}
  void addAccess(const Argument &Param, const PointerUse &Use);
  Footprint finish();

private:
  bool isUnbounded(unsigned Term);

  /// Stands for the offset of an access that may be anywhere.
  static constexpr unsigned Anywhere = ~0u;

  [[maybe_unused]] Function &Kernel;
  IndexBounds Bounds;
  Footprint Result;
  DenseMap<unsigned, bool> Unbounded;
  DenseMap<std::tuple<unsigned, unsigned, unsigned, unsigned>, unsigned> Places;
};
} // namespace

/// Whether no launch could find the term smaller than a buffer.
bool FootprintFinder::isUnbounded(unsigned Index) {
  if (Bounds.getUnknown(Index).empty())
    return false;
  if (auto Found = Unbounded.find(Index); Found != Unbounded.end())
    return Found->second;
  weft_term Term = Bounds.getTerms()[Index];
  unsigned A = Term.operands[0], B = Term.operands[1];
  bool Is = false;
  if (Term.op == WEFT_TERM_ANY)
    Is = Term.bits >= 32;
  else if (is_contained({WEFT_TERM_CAST, WEFT_TERM_WHEN, WEFT_TERM_SHIFT_LEFT},
                        Term.op))
    Is = Term.bits >= 32 && isUnbounded(A);
  else if (is_contained({WEFT_TERM_ADD, WEFT_TERM_SUBTRACT, WEFT_TERM_MULTIPLY},
                        Term.op))
    Is = isUnbounded(A) || isUnbounded(B);
  return Unbounded[Index] = Is;
}

void FootprintFinder::addAccess(const Argument &Param, const PointerUse &Use) {
  assert(Use.Site->getFunction() == &Kernel &&
         "a callee has no parameter of ours");
  Footprint::Access New = {
      {Param.getArgNo(), Use.Writes ? WEFT_ACCESS_WRITES : 0u, Anywhere, 1}};
  if (std::optional<uint32_t> Bytes = getAccessBytes(*Use.Site); !Bytes) {
    New.WhyAnywhere = "a call or a copy of unknown length uses it";
  } else if (Result.Accesses.size() >= MaxAccesses) {
    New.WhyAnywhere = "the kernel has too many accesses to follow";
  } else if (auto Offset = Bounds.getOffset(Use.Pointer, *Use.Site); !Offset) {
    return;
  } else if (isUnbounded(*Offset)) {
    New.WhyAnywhere = Bounds.getUnknown(*Offset);
  } else {
    New.offset = *Offset;
    New.bytes = *Bytes;
  }
  if (New.offset == Anywhere || !Bounds.getUnknown(New.offset).empty())
    New.flags |= WEFT_ACCESS_INDIRECT;
  auto [Place, IsNew] = Places.try_emplace(
      {New.param, New.flags, New.offset, New.bytes}, Result.Accesses.size());
  if (IsNew)
    Result.Accesses.push_back(New);
  Result.Accesses[Place->second].Sites.push_back(Use.Site);
}

/// Keeps the terms that the accesses need.
Footprint FootprintFinder::finish() {
  const TermTable &All = Bounds.getTerms();
  BitVector Needed(All.size());
  for (const weft_access &Access : Result.Accesses)
    if (Access.offset != Anywhere)
      Needed.set(Access.offset);
  for (unsigned Index : reverse(seq(All.size())))
    if (weft_term Term = All[Index]; Needed[Index])
      for (unsigned Operand : ArrayRef(Term.operands, countOperands(Term)))
        Needed.set(Operand);

  TermTable Kept;
  std::vector<unsigned> Place(All.size());
  for (unsigned Index : Needed.set_bits()) {
    weft_term Term = All[Index];
    for (unsigned &Operand :
         MutableArrayRef(Term.operands, countOperands(Term)))
      Operand = Place[Operand];
    Place[Index] = Term.op == WEFT_TERM_ANY
                       ? Kept.add(WEFT_TERM_ANY, Term.bits)
                       : Kept.add(weft_term_op(Term.op), Term.bits,
                                  Term.operands, Term.is_signed);
  }
  for (weft_access &Access : Result.Accesses)
    Access.offset = Access.offset == Anywhere ? Kept.add(WEFT_TERM_ANY, 64)
                                              : Place[Access.offset];
  for (unsigned Index : seq(Kept.size()))
    Result.Terms.push_back(Kept[Index]);
  return std::move(Result);
}

Footprint KernelEffects::findFootprint(Function &Kernel) const {
  FootprintFinder Finder(Kernel);
  bool ReadsVariables = ReadsUploadedConstants;
  for (const auto &[Pointer, Through] : Pointers) {
    const auto *Param = dyn_cast<Argument>(Pointer);
    ReadsVariables |= !Param;
    if (Param && isBuffer(*Param))
      for (const PointerUse &Use : Through.Accesses)
        Finder.addAccess(*Param, Use);
  }
  Footprint Result = Finder.finish();
  Result.WhyAlone = findWhyAlone(*this);
  if (!Result.WhyAlone.empty())
    Result.Flags |= WEFT_FOOTPRINT_RUNS_ALONE;
  if (ReadsVariables)
    Result.Flags |= WEFT_FOOTPRINT_READS_VARIABLES;
  return Result;
}
