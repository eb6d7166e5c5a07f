//===- LaunchTuner.h - Holds duels between a GPU's launches -----*- C++ -*-===//
//
// A match is two successive launches, one with the best code so far and one
// with a challenger. So no launch runs twice. Between duels, a launch is timed
// now and then, to know what the kernel has taken.
//
// A launch's time comes long after its code was chosen. A thread that launches
// never waits here for long, and allocates nothing.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_JIT_LAUNCHTUNER_H
#define WEFT_LIB_JIT_LAUNCHTUNER_H

#include "Tournament.h"
#include "weft/gpu_code.h"
#include <array>
#include <mutex>
#include <random>

namespace weft {

/// How a challenger's duel has ended.
struct Outcome {
  bool Won = false;
  /// Its time over the best one's, or 0 if it could not be measured.
  double Ratio = 0;
};

class LaunchTuner {
public:
  virtual ~LaunchTuner() = default;

  /// These two are those of weft_gpu_tuner.
  const weft_gpu_code *choose(uint64_t &Trial);
  void report(uint64_t Trial, uint64_t Ns, uint64_t Items);
  /// Does the slow part: passes the last outcome on, and compiles the next
  /// challenger if it is due. Only one thread may be in it.
  void prepare();

  const weft_gpu_code &getBestCode() const { return *Best; }
  bool isOver() const { return IsOver; }

protected:
  struct Candidate {
    /// It lives as long as this object. Null if it cannot run.
    const weft_gpu_code *Code;
    /// How many times as long as the best it may take.
    double Risk;
  };

  /// Must come before any launch.
  void begin(const weft_gpu_code &BestCode, bool Measures);

  /// In nanoseconds.
  virtual uint64_t now() = 0;
  /// Has another thread call prepare(), unless none is free.
  virtual void requestPreparation() = 0;
  /// Nothing if the search is over.
  virtual std::optional<Candidate> compileNext() = 0;
  virtual void record(const Outcome &Result) = 0;

private:
  struct Match {
    /// Of the best and of the challenger.
    uint64_t Ns[2], Items[2];
    /// The halves that have not been reported. None if this place is free.
    unsigned Missing;
  };

  bool isChallengerDue() const;
  std::optional<uint64_t> chooseHalf();
  void judge(const Match &M);
  void endDuel(Outcome How);

  std::atomic<const weft_gpu_code *> Best;
  std::atomic<bool> IsOver;

  /// Guards all that follows, and changes to Best.
  std::mutex Mutex;
  TuningBudget Budget;
  uint64_t CompileNs = 0;
  /// The best code's latest time, and the launches since one was timed.
  uint64_t LastNs = 0, Untimed = 0;
  unsigned Samples = 0;

  /// Its code is null between duels.
  Candidate Challenger = {};
  std::optional<Tournament> Duel;
  uint64_t DuelNumber = 0;
  /// Few, since a poor challenger runs in them all before any is judged.
  std::array<Match, 4> Open = {};
  /// The trial that the next launch is, if a match has begun.
  uint64_t SecondHalf = 0;
  /// Of the last duel, until prepare() has passed it on.
  std::optional<Outcome> Result;
  std::minstd_rand Random;
};

} // namespace weft

#endif // WEFT_LIB_JIT_LAUNCHTUNER_H
