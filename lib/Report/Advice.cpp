//===- Advice.cpp - Which findings are slow spots, and what to change -----===//

#include "weft/Report/Explanation.h"

using namespace llvm;
using namespace weft;

/// Up to this many elements apart, wide accesses and shuffles serve a CPU well.
constexpr int64_t MaxCheapStride = 4;
/// A group's copies of a larger value crowd the first-level cache.
constexpr int64_t MaxCheapContextBytes = 128;
constexpr int64_t WarpSize = 32, SegmentBytes = 128;

static StringRef adviseOnAtomic(const Finding &F) {
  // Any other pattern is, as a rule, how a group hands in its result.
  if (F.getString("memory") == "local" || F.getString("pattern") != "scatter")
    return "";
  return "Each lane makes its own global atomic, and compute units that update "
         "one cache line take turns. If many units share few addresses, sum in "
         "local memory and update global memory once for each group.";
}

static StringRef adviseOnCPUAccess(const Finding &F) {
  StringRef Pattern = F.getString("pattern");
  std::optional<int64_t> Stride = F.Facts.getInteger("stride");
  if (Pattern == "strided" &&
      (!Stride || std::abs(*Stride) > MaxCheapStride * F.getInteger("bytes")))
    return "Neighbouring items are far apart in memory, so each lane is moved "
           "by itself. Let the id of dimension 0 step through adjacent "
           "elements: transpose the data, or split an array of structs into "
           "one array for each field.";
  if (Pattern != "gather" && Pattern != "scatter")
    return "";
  if (F.getString("memory") == "private")
    return "Items index a private array differently, which keeps it in memory. "
           "Use an index that is the same for all items, or select among "
           "scalars.";
  return "The lanes' addresses follow no known pattern, so each lane is moved "
         "by itself. If the index is computed with / or %, use a 2-D range. If "
         "it comes from data, order the data so that the id of dimension 0 can "
         "be the index, or keep the table small enough for the cache.";
}

static StringRef adviseOnGPUAccess(const Finding &F) {
  int64_t Needed = divideCeil(WarpSize * F.getInteger("bytes"), SegmentBytes);
  // Short rows, or a start that is not aligned, may double that.
  if (F.getInteger("segments") <= 2 * Needed)
    return "";
  return "The access is not coalesced: a warp moves whole segments and uses "
         "little of each. Let the id of dimension 0 step through adjacent "
         "elements, or pass a tile through local memory.";
}

static StringRef adviseOnAccess(const Finding &F, bool ForGPU) {
  if (F.getString("operation") == "atomic")
    return adviseOnAtomic(F);
  return ForGPU ? adviseOnGPUAccess(F) : adviseOnCPUAccess(F);
}

StringRef weft::getAdvice(const Finding &F, bool ForGPU) {
  if (F.Kind == "Access")
    return adviseOnAccess(F, ForGPU);
  if (F.Kind == "Branch" && F.getString("kind") == "divergent loop")
    return "Neighbouring items leave this loop at different times, and all "
           "wait "
           "for the last. If their counts differ much, order the work by its "
           "length, or let a whole group share each long piece.";
  if (F.Kind == "Context" && F.getString("home") == "per item" &&
      F.getInteger("bytes") > MaxCheapContextBytes)
    return "Every item of the group keeps its own copy of this across a "
           "barrier. Finish with it before the barrier, make it smaller, or "
           "use a smaller group.";
  if (F.Kind == "Call")
    return "This has no vector form, so the lanes take turns. Move it out of "
           "loops, or let one item do it for its group.";
  return "";
}
