//===- Background.h - Work that no launch waits for -------------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_BACKGROUND_H
#define WEFT_LIB_JIT_BACKGROUND_H

#include <memory>

namespace weft {

class BackgroundTask {
public:
  virtual ~BackgroundTask() = default;
  virtual void runInBackground() = 0;
};

/// Runs \p Task on a thread of its own, and keeps it alive meanwhile. Does
/// nothing if another is running, or if the process is exiting. Both fork() and
/// exit() wait for a task that has begun.
void tryInBackground(std::shared_ptr<BackgroundTask> Task);

} // namespace weft

#endif // WEFT_LIB_JIT_BACKGROUND_H
