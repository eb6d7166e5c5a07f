#ifndef WEFT_ICD_MAPPINGS_H
#define WEFT_ICD_MAPPINGS_H

#include "Box.h"
#include "Object.h"

#include <list>
#include <optional>

namespace weft::icd {

struct Mapping {
  cl_mem Owner;
  /// Within the buffer that is not a sub-buffer.
  Extent Part;
  uint32_t Flags; ///< weft_map_flag bits
  /// Whether the program asked to write, which no other mapping of Part may.
  bool IsExclusive;
  /// For an image, the rows of Part that are mapped. It lies as Part does.
  std::optional<Box> Pixels;
  /// Null while the command that maps it is being enqueued.
  void *Pointer = nullptr;
};

/// What is mapped of a buffer and its sub-buffers. An enqueue that fails leaves
/// it as it was.
class MappingTable {
public:
  /// Enters \p Map with the pointer that \p Enqueue returns.
  template <typename F> void *map(const Mapping &Map, F Enqueue) {
    Place Entry = reserve(Map);
    try {
      return settle(Entry, Enqueue());
    } catch (...) {
      settle(Entry, nullptr);
      throw;
    }
  }

  /// Removes a mapping, once \p Enqueue has been called with it.
  template <typename F> void unmap(cl_mem Owner, void *Pointer, F Enqueue) {
    // The command may end at once, and its callback map the part again.
    std::list<Mapping> Taken = take(Owner, Pointer);
    try {
      Enqueue(Taken.front());
    } catch (...) {
      std::lock_guard Guard(Lock);
      All.splice(All.end(), Taken);
      throw;
    }
  }

  size_t count(cl_mem Owner);
  /// Forgets what the program left mapped of a sub-buffer that it released.
  void drop(cl_mem Owner);

private:
  using Place = std::list<Mapping>::iterator;

  Place reserve(const Mapping &Map);
  /// Gives \p Entry its pointer, or removes it if that is null.
  void *settle(Place Entry, void *Pointer);
  std::list<Mapping> take(cl_mem Owner, void *Pointer);

  ForkSafeMutex Lock;
  std::list<Mapping> All;
};

} // namespace weft::icd

#endif // WEFT_ICD_MAPPINGS_H
