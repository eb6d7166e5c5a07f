//===- Tournament.h - Finds the fastest of several candidates ---*- C++ -*-===//
//
// One candidate after another challenges the best so far. A *match* is the two
// running like work, in random order, and a *duel* is as many matches as it
// takes to tell them apart. Nothing here knows a clock, a thread or a device:
// on the CPU a match is one box of groups in two launches, and on a GPU it
// could be two whole launches.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_JIT_TOURNAMENT_H
#define WEFT_LIB_JIT_TOURNAMENT_H

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

namespace weft {

struct Standings {
  unsigned Best = 0;
  /// For each candidate whose duel is over, its time over that of the first.
  /// It is 0 for one that could not be measured.
  std::vector<double> Times = {1};
};

/// After its construction, it allocates nothing.
class Tournament {
public:
  Tournament(unsigned Candidates, Standings SoFar);

  const Standings &getStandings() const { return Table; }
  bool isOver() const { return Table.Times.size() == Candidates; }
  unsigned getChallenger() const { return Table.Times.size(); }
  /// How many times as long as the best the challenger has lately taken.
  std::optional<double> getRecentRatio() const;

  /// Returns whether the match ends the duel. \p EndsRound says that the
  /// matches so far are a fair sample of all the work, and can be judged.
  bool addMatch(uint64_t BestNs, uint64_t ChallengerNs, bool EndsRound);
  /// Ends the duel of a challenger that cannot be run or measured.
  void disqualify();

private:
  struct Match {
    /// The challenger's time over the best one's.
    double Ratio;
    double Weight;
  };

  std::optional<bool> judge() const;
  void endDuel(bool ChallengerWins);

  const unsigned Candidates;
  Standings Table;
  /// Of the current duel.
  std::vector<Match> Matches;
};

/// Keeps what tuning costs within a fifth of what the kernel has taken. Many
/// threads may use it at once.
class TuningBudget {
public:
  /// Returns all that the kernel has taken.
  uint64_t earn(uint64_t Ns) { return Taken += Ns; }
  void spend(uint64_t Ns) { Spent += Ns; }
  /// Says that \p Ns which were spent did the kernel's own work.
  void refund(uint64_t Ns) {
    Taken += Ns;
    Spent -= Ns;
  }
  bool canAfford(double Ns) const {
    return IsLifted || double(Spent) + Ns <= double(Taken) / 5;
  }
  uint64_t getTaken() const { return Taken; }

  /// For a user who asks for the tuned time, and is willing to wait.
  void lift() { IsLifted = true; }
  bool isLifted() const { return IsLifted; }

private:
  std::atomic<uint64_t> Taken = 0, Spent = 0;
  std::atomic<bool> IsLifted = false;
};

} // namespace weft

#endif // WEFT_LIB_JIT_TOURNAMENT_H
