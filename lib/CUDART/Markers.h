//===- Markers.h - Points in a queue, and what happens at them --*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_MARKERS_H
#define WEFT_LIB_CUDART_MARKERS_H

#include "weft/weft.h"
#include <functional>
#include <memory>

namespace weft::cuda {

/// Completes once all that its queue held before it has ended. Null stands for
/// one that already has.
using Marker = std::shared_ptr<weft_event>;

weft_result mark(weft_queue *Queue, Marker &Placed);
bool isPending(const Marker &M);
weft_result waitFor(const Marker &M);
/// Makes later work in \p Queue wait for \p M.
weft_result follow(weft_queue *Queue, const Marker &M);
/// Calls and then destroys \p Action, on any thread. It must not wait.
weft_result whenReached(const Marker &M, std::function<void()> Action);

/// Calls \p Enqueue with a wait list that cancels its commands if a kernel has
/// failed by their turn, or not at all if that is known already.
weft_result enqueueUnlessFailed(
    weft_queue *Queue,
    const std::function<weft_result(const weft_wait_list *)> &Enqueue);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_MARKERS_H
