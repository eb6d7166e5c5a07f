// Threads beyond the worker slots, for groups that wait for later ones.
//
// A group keeps its thread until it ends. If it waits for one that has not
// started, and every slot is taken, only one more thread can help. A spare
// takes work from the pool as a worker does, and leaves when there is none.

#ifndef WEFT_RUNTIME_CPU_SPARETHREADS_H
#define WEFT_RUNTIME_CPU_SPARETHREADS_H

#include <cstdint>

namespace weft::rt {

/// Says that the calling thread begins to run groups. Returns null unless it is
/// a spare, which has no slot's arena: then its own, of at least \p ArenaBytes.
void *beginGroups(uint64_t ArenaBytes) noexcept;

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_SPARETHREADS_H
