//===- MappingSearch.h - Which mapping of a kernel to try next --*- C++ -*-===//
//
// There are too many tiles, blocks and settings to try them all. So the search
// changes one thing at a time in the best so far, and goes on in a direction
// for as long as that gains. It follows from the outcomes alone, so that a
// later process can resume it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_JIT_MAPPINGSEARCH_H
#define WEFT_LIB_JIT_MAPPINGSEARCH_H

#include "LaunchTuner.h"
#include "weft/GPU/Map/Launcher.h"
#include <deque>

namespace weft {

struct MappingChoice {
  /// \p Options, with this choice in place of `auto`.
  PTXOptions applyTo(PTXOptions Options) const;
  bool operator==(const MappingChoice &) const = default;

  weft_gpu_mapping Mapping;
  /// As the option `tile` has it.
  Size3 Tile;
  /// Only for free items. If it is not compiled in, it costs no compilation.
  std::optional<Size3> Block;
  bool CompilesBlockIn = false;
  unsigned Registers = 0;
  bool SharedArrays = false;
};

class MappingSearch {
public:
  /// \p First is what `auto` has made of \p Launch, which has a local size.
  MappingSearch(const Launcher &First, const LaunchKnowledge &Launch,
                bool MayMoveArrays);

  /// The next challenger, or nothing if the search is over.
  std::optional<MappingChoice> next();
  /// How many times as long as the best that one is likely to take, at worst.
  double getRisk() const;
  void record(const Outcome &Result);

  /// Nothing while that is the first code.
  const std::optional<MappingChoice> &getWinner() const { return Winner; }

private:
  struct Move {
    enum { Direct, Double, Halve, Block, Stride, Turn, Registers, Arrays } Kind;
    /// A dimension, a block or a number of registers.
    Size3 Operand = {};
    bool IsSecondTry = false;
  };

  void listMovesOfItems();
  void listMovesOfGroups();
  MappingChoice apply(const Move &M) const;
  bool isSensible(const MappingChoice &Choice) const;

  const LaunchKnowledge Known;
  const bool FreeItems;
  MappingChoice Best;
  std::optional<MappingChoice> Winner;
  std::deque<Move> Moves;
  /// Those that have lost narrowly, and may do better after another change.
  std::vector<Move> Narrow;
  Move Last = {};
  std::vector<MappingChoice> Tried;
};

} // namespace weft

#endif // WEFT_LIB_JIT_MAPPINGSEARCH_H
