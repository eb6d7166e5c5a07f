#include "Backlog.h"

#include <vector>

namespace weft::icd {

static QueuePtr share(weft_queue *Queue) {
  weft_queue_retain(Queue);
  return QueuePtr(Queue);
}

void Backlog::add(weft_queue *Queue) {
  QueuePtr Held = share(Queue);
  std::lock_guard Guard(Lock);
  Queues[Queue] = std::move(Held);
}

void Backlog::remove(weft_queue *Queue) {
  // It is released once the lock is.
  decltype(Queues)::node_type Removed;
  std::lock_guard Guard(Lock);
  Removed = Queues.extract(Queue);
}

weft_result Backlog::wait() {
  std::vector<QueuePtr> All;
  {
    std::lock_guard Guard(Lock);
    for (const auto &Entry : Queues)
      All.push_back(share(Entry.first));
  }
  for (const QueuePtr &Queue : All) {
    if (weft_queue_is_idle(Queue.get()))
      continue;
    // Finishing the queue would take the errors that clFinish has to report.
    weft_event *Drained;
    if (weft_result Failed =
            weft_enqueue_marker(Queue.get(), nullptr, &Drained))
      return Failed;
    EventPtr Owner(Drained);
    (void)weft_wait(&Drained, 1);
  }
  return WEFT_SUCCESS;
}

} // namespace weft::icd
