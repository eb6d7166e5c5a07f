//===- CoreCosts.h - What operations take on a core -------------*- C++ -*-===//
//
// In cycles on a recent out-of-order core. A throughput is the share of the
// core's time that an operation takes among many; a latency is the time until
// its result can be used. The defaults are those of Zen 4. Each family of cores
// states where it differs, in CoreCosts.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_TARGET_CORECOSTS_H
#define WEFT_TARGET_CORECOSTS_H

namespace weft {

struct CoreCosts {
  // Throughputs of scalar operations.
  double ScalarOp = 0.25, ScalarFloatOp = 0.4, LongMultiply = 1;
  /// An extension or an addition that mostly folds into an address.
  double AddressOp = 0.05;
  double ScalarLoad = 0.4, ScalarStore = 0.7;
  double ScalarDivision = 7;
  double Branch = 0.5;
  /// A branch that neighbouring items take differently.
  double UnevenBranch = 1;
  /// An iteration's share of the misprediction that ends a loop.
  double UnevenLoop = 0.5;
  double Call = 20;

  // Throughputs for one register.
  double VectorOp = 0.6, Shuffle = 0.8;
  double VectorLoad = 1, VectorStore = 1.6;
  /// A vector that fills only a part of a register costs at least this share.
  double ShortVectorShare = 0.55;
  /// The factor for a value in several registers, which has to be split and
  /// joined now and then.
  double SplitVectorFactor = 1.1;
  /// Factors over a plain operation, scalar or vector.
  double RootOrQuotientFactor = 10, ConstantDivisorFactor = 5,
         LongDivisionFactor = 14;
  /// Factors over a plain access, where the target has the masked one.
  double MaskedLoadFactor = 1, MaskedStoreFactor = 1;
  /// A divergent branch splits a mask.
  double MaskSplit = 1;
  /// A branch on a mask, or on a comparison of all lanes.
  double LaneTest = 2;
  double WindowTest = 7;
  /// To pick words by their indices from registers.
  double Lookup = 2;
  double Butterfly = 5;
  /// To move a short vector and put it in its place.
  double Piece = 2;
  /// To take a byte or a short out of each word.
  double Unpack = 1.5;
  /// Without masks, to give the idle lanes of a gather a harmless address.
  double FillLanes = 6;
  /// For each register that a loop needs and the core lacks.
  double Spill = 1, ScalarSpill = 1;
  /// Each run of a loop starts on new cache lines, however many it then takes.
  double NewLines = 3;
  /// A line and a page that left the first level before their next use.
  double FarLine = 6;

  // Throughputs for one lane, where an operation has no vector form.
  double SpacedLoad = 0.55, SpacedStore = 1;
  /// A short vector at an address that comes out of a lane.
  double IndexedChunk = 1.5;
  double GatherLane = 2, ScatterLane = 2.2;
  double LaneAccess = 2, LaneDivision = 8, LaneCall = 24;

  // Atomic updates: of the group's memory, of a privatized reduction, and of
  // what other threads see.
  double OwnUpdate = 1.2, PrivatizedUpdate = 3, LockedUpdate = 10;
  /// To combine the lanes' operands, and to take one lane's out.
  double CombineLanes = 4, ExtractLane = 0.8;
  /// A loop over the active lanes takes longer for each, and mispredicts its
  /// end.
  double LoopedLane = 2.5, LaneLoop = 18;

  // Latencies.
  double ScalarLatency = 1, VectorLatency = 2, MaskLatency = 3;
  double FloatLatency = 4, MultiplyLatency = 4;
  double RootOrQuotientLatency = 14, VectorDivisionLatency = 30;
  double ScalarLoadLatency = 5, VectorLoadLatency = 9, GatherLatency = 50;
  /// A scalar load from wherever the data says mostly misses the first level.
  double LookupLatency = 12;
  /// A load that overlaps part of a store waits until that is in the cache.
  double FailedForwarding = 40;

  /// The core overlaps a whole iteration with the next only if it has far fewer
  /// instructions than this.
  double LookAhead = 150;
  /// The gain that each doubling of a tile's parts must promise, if the region
  /// is short and has no loop. The core overlaps such steps by itself.
  double ShortStepMargin = 0.2;
};

enum class CoreFamily {
  /// Zen 4 and later, and Xeons since Skylake.
  AVX512,
  /// x86 without mask registers.
  AVX,
  /// AArch64.
  Neon,
};
const CoreCosts &getCoreCosts(CoreFamily Family);

} // namespace weft

#endif // WEFT_TARGET_CORECOSTS_H
