//===- RangeTuner.h - Holds a tournament within real launches ---*- C++ -*-===//
//
// The runtime hands this every range of groups that it would have handed the
// entry. During a duel, a few boxes of each launch are timed with one of the
// two candidates, and the same boxes of a later launch with the other. So no
// group runs twice, and groups may differ in cost as much as they like.
//
// A thread that runs groups never waits here for long, and allocates nothing.
// In a child of fork() that finds the lock taken, the best so far runs on.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_JIT_RANGETUNER_H
#define WEFT_LIB_JIT_RANGETUNER_H

#include "ThreadTrial.h"
#include "weft/kernel.h"
#include <array>
#include <mutex>
#include <optional>
#include <random>

namespace weft {

class RangeTuner : public weft_tuner {
public:
  /// \p BestCode is that of `SoFar.Best`. \p MayContend says that threads may
  /// get in each other's way.
  RangeTuner(unsigned Candidates, Standings SoFar, const weft_kernel &BestCode,
             bool MayContend);
  virtual ~RangeTuner() = default;

  /// Does the slow part: saves what is new, and compiles the next challenger if
  /// it is due. Only one thread may be in it.
  void prepare();
  /// Lifts the budget, and leaves it to the caller to call prepare().
  void hurry() { Budget.lift(); }
  /// Keeps the best so far, for the life of this object.
  void stop();

  bool hasAnswer() const { return IsOver && Threads.hasAnswer(); }
  /// Whether launches may as well call the best code directly.
  bool isOver() const { return IsOver && Threads.isOver(); }
  const weft_kernel &getBestCode() const { return *Best; }
  Standings getStandings();

protected:
  /// In nanoseconds.
  virtual uint64_t now() = 0;
  /// Has another thread call prepare(), unless none is free.
  virtual void requestPreparation() = 0;
  /// It should err on the long side.
  virtual double predictCompileNs(unsigned Candidate) const = 0;
  /// Null if the candidate cannot run. The result lives as long as this object.
  virtual const weft_kernel *compile(unsigned Candidate) = 0;
  virtual void save(const Standings &Table) = 0;

private:
  struct Call {
    const void *Args;
    const weft_geometry &Geometry;
    void *Arena;
  };
  /// One half of a match.
  struct Trial {
    weft_group_range Box;
    /// Those of the launch, or 0 if this is no trial.
    uint64_t LaunchGroups;
    bool OfChallenger;
    uint64_t Ns;
  };

  void getStep(uint32_t Step[3]) const;
  void runRange(const Call &C, const weft_group_range &Box);
  uint64_t runTimed(const weft_kernel &Code, const Call &C,
                    const weft_group_range &Box);
  uint64_t runBest(const Call &C, const weft_group_range &Box);
  void runAround(const Call &C, weft_group_range Box,
                 const weft_group_range &Hole);
  void runWithTrials(const Call &C, const weft_group_range &Box);
  double predictNs(const weft_group_range &Box) const;
  std::optional<std::array<weft_group_range, 2>>
  bisect(const weft_geometry &Geometry, const weft_group_range &Box) const;
  std::optional<Trial> chooseTrial(const Call &C, const weft_group_range &Box,
                                   std::optional<Trial> &FirstHalf);
  void record(const Trial &Done, const std::optional<Trial> &FirstHalf);
  void endDuel();
  bool isChallengerDue() const;

  std::atomic<const weft_kernel *> Best;
  /// Null between duels.
  std::atomic<const weft_kernel *> Challenger = nullptr;
  /// Of the tournament.
  std::atomic<bool> IsOver;
  TuningBudget Budget;
  ThreadTrial Threads;
  std::atomic<uint64_t> GroupsRun = 0, GroupsOfFirstLaunch = 0;
  /// What the kernel will have taken when it is next worth asking for help.
  std::atomic<uint64_t> NextRequest = 0;

  /// Guards all that follows, and changes to Best and Challenger.
  std::mutex Mutex;
  Tournament Contest;
  bool IsSaved = true;
  /// First halves that wait for their second. The oldest makes way.
  std::array<Trial, 64> Open = {};
  unsigned Opened = 0;
  /// What GroupsRun will be, or 0 before a round's first match.
  uint64_t RoundEnd = 0;
  std::mt19937 Random;
};

} // namespace weft

#endif // WEFT_LIB_JIT_RANGETUNER_H
