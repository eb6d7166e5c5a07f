#ifndef WEFT_ICD_BACKLOG_H
#define WEFT_ICD_BACKLOG_H

#include "Object.h"

#include <map>

namespace weft::icd {

/// The queues of a context that may have unfinished commands, even those that
/// the program has released.
class Backlog {
public:
  void add(weft_queue *Queue);
  void remove(weft_queue *Queue);
  /// Waits for all commands that have been enqueued so far, however they end.
  weft_result wait();

private:
  ForkSafeMutex Lock;
  std::map<weft_queue *, QueuePtr> Queues;
};

} // namespace weft::icd

#endif // WEFT_ICD_BACKLOG_H
