//===- ThreadTrial.h - Whether one thread beats all of them -----*- C++ -*-===//
//
// Where items update a few cache lines atomically, the lines' journeys between
// cores can take longer than all the work. No plan mends that, but one thread
// does. So whole launches are timed both ways.
//
// The answer depends on the data, and to be wrong about it could cost as many
// times as there are cores. So it is not stored, and while one thread is ahead,
// all of them get a launch now and then. Once they win, the trial is over.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_JIT_THREADTRIAL_H
#define WEFT_LIB_JIT_THREADTRIAL_H

#include "Tournament.h"
#include <mutex>

namespace weft {

/// Many threads may use it at once, and none waits for another.
class ThreadTrial {
public:
  ThreadTrial(TuningBudget &Budget, bool IsWanted)
      : Budget(Budget), IsOver(!IsWanted) {}

  bool isOver() const { return IsOver; }
  bool hasAnswer() const { return IsOver || OneThreadLeads; }
  bool wantsOneThread() const { return IsNextAlone; }
  /// Notes that a thread has run \p Groups of a launch of \p LaunchGroups.
  void ran(uint64_t StartNs, uint64_t EndNs, uint64_t Groups,
           uint64_t LaunchGroups);

private:
  struct Launch {
    bool WasAlone = false;
    uint64_t Groups = 0;
    double Ns = 0, ThreadNs = 0;
  };

  void compare(const Launch &Usual, const Launch &Probe);
  void planNext(const Launch &Done);

  TuningBudget &Budget;
  std::atomic<bool> IsOver, OneThreadLeads = false, IsNextAlone = false;
  /// Of the launch that is running. The start is 0 until a call has ended.
  std::atomic<uint64_t> Start = 0, GroupsDone = 0, ThreadNs = 0;

  /// Guards what follows.
  std::mutex Mutex;
  Launch Last;
  /// One thread's wins, less its losses.
  int Score = 0;
  unsigned SinceProbe = 0;
  /// The launches in a row that had one thread without asking for it.
  unsigned Unshared = 0;
  /// What the last probe took, over what the launch before it took.
  double ProbeRatio = 0;
};

} // namespace weft

#endif // WEFT_LIB_JIT_THREADTRIAL_H
