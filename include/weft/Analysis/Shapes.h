//===- Shapes.h - How values differ between items ---------------*- C++ -*-===//
//
// The items that run together are laid out along three axes: x, y and z for a
// whole group, or lanes, vectors and rows for one step of the item loops. Along
// each axis a value either has a constant stride or is varying.
//
// Indices are truncated, wrap and are extended again, so a stride comes with
// the number of low bits in which it is proved. 32 are enough for an address in
// a small object: two items that both access it cannot be 2^32 bytes apart.
// With none it is only a guess, which is worth a test at run time.
//
// A stride holds among the items that execute the instruction together. The
// analysis assumes that the kernel has no data race, and in particular that
// items which load from one address get one value.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_SHAPES_H
#define WEFT_ANALYSIS_SHAPES_H

#include "weft/Analysis/Frontiers.h"
#include "weft/IR/Variant.h"
#include "llvm/IR/Dominators.h"

namespace weft {

struct Stride {
  enum Kind : uint8_t { Unvisited, Linear, Varying };
  static constexpr unsigned AllBits = 255;

  Kind State = Unvisited;
  /// The low bits in which neighbours are proved to differ by Step.
  uint8_t Bits = 0;
  /// The low bits that are zero in the first lane of a step.
  uint8_t Zeros = 0;
  int64_t Step = 0;

  static Stride uniform() { return {Linear, AllBits}; }
  static Stride varying() { return {Varying}; }
  static Stride guess(int64_t Step) { return {Linear, 0, 0, Step}; }

  bool isLinear() const { return State == Linear; }
  bool isExact() const { return isLinear() && Bits == AllBits; }
  bool isUniform() const { return isExact() && Step == 0; }
  bool operator==(const Stride &) const = default;
};

struct Shape : std::array<Stride, 3> {
  bool isUniform() const {
    return llvm::all_of(*this, [](Stride S) { return S.isUniform(); });
  }
};

/// The items of one step: Vectors side by side along LaneDim, each of Width
/// lanes, in Rows rows along RowDim.
struct Tile {
  unsigned Width = 1;
  unsigned Vectors = 1;
  unsigned Rows = 1;
  unsigned LaneDim = 0;
  unsigned RowDim = 1;

  unsigned getParts() const { return Vectors * Rows; }
  unsigned getItems() const { return Width * getParts(); }
  /// One vector of this tile.
  Tile getSingle() const { return {Width, 1, 1, LaneDim, RowDim}; }
};

/// The axes of a tile's shapes.
enum TileAxis { LaneAxis, VectorAxis, RowAxis };

/// Count items, Step apart in dimension Dim.
struct Axis {
  unsigned Dim;
  unsigned Step;
  unsigned Count;
  /// What the Slot marker gains from one item to the next, if it is known.
  std::optional<unsigned> SlotStep;
  /// These are the lanes of a vector, which starts at a multiple of Count.
  bool IsLanes = false;
};

class Shapes {
public:
  /// Both need reducible control flow in LCSSA form, with no unreachable block.
  /// This one describes a whole box, along x, y and z.
  explicit Shapes(llvm::Function &F);
  /// This one describes one step, along the TileAxis.
  Shapes(llvm::Function &F, const Tile &T);

  Shape operator[](const llvm::Value *V) const;
  bool isUniform(const llvm::Value *V) const { return (*this)[V].isUniform(); }

  const Axis &getAxis(unsigned Index) const { return Axes[Index]; }
  const Variant &getVariant() const { return Assumed; }
  const Frontiers &getFrontiers() const { return Order; }
  const llvm::LoopInfo &getLoops() const { return LI; }
  const llvm::DominatorTree &getDominators() const { return DT; }

  void print(llvm::raw_ostream &OS) const;

private:
  void solve();
  Shape evaluate(const llvm::Instruction &I) const;

  Variant Assumed;
  llvm::DominatorTree DT;
  llvm::LoopInfo LI;
  Frontiers Order;
  std::array<Axis, 3> Axes;
  llvm::DenseMap<const llvm::Value *, Shape> Known;
};

/// Whether \p I is `x ^ mask` in place of `mask - x`, as LLVM writes that when
/// x has no bit outside the mask.
bool isSubtractionFromMask(const llvm::Instruction &I);

/// Whether items that execute \p I with equal operands must still each do so,
/// or may get different results.
bool isPerItemOperation(const llvm::Instruction &I);

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Shape &S);

} // namespace weft

#endif // WEFT_ANALYSIS_SHAPES_H
