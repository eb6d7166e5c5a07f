//===- Tournament.cpp - Finds the fastest of several candidates -----------===//
//
// Each match scores the logarithm of the ratio of its two times. As the order
// is random, whatever else slows a run is as likely to raise a score as to
// lower it. So between equals, the sum of the scores over the root of the sum
// of their squares is no wider spread than a standard normal variable, whatever
// the noise (Efron, "Student's t-test under symmetry conditions", 1969).
//
//===----------------------------------------------------------------------===//

#include "Tournament.h"
#include <algorithm>
#include <cassert>
#include <cmath>

using namespace weft;

/// A challenger has to be this much faster.
static constexpr double Margin = 1.03;
/// In standard deviations. To keep the best so far is the smaller mistake.
static constexpr double LeadToWin = 3, LeadToLose = -2.4;
/// A thread that lost its core can make one match look like anything, so none
/// counts for more than this ratio, or this many times the mean length.
static constexpr double MaxRatio = 1.25, MaxWeight = 3;
/// A challenger that begins with such losses is too costly to hear out.
static constexpr double RoutRatio = 8, RoutNs = 500'000;
static constexpr size_t RoutsToLose = 3;
static constexpr size_t MaxMatches = 256;

namespace {
struct Sum {
  void add(double Term) {
    Total += Term;
    Squares += Term * Term;
  }
  bool exceeds(double Deviations) const {
    return Total > Deviations * std::sqrt(Squares);
  }

  double Total = 0, Squares = 0;
};
} // namespace

Tournament::Tournament(unsigned Candidates, Standings SoFar)
    : Candidates(Candidates), Table(std::move(SoFar)) {
  assert(Table.Best < Table.Times.size() && Table.Times.size() <= Candidates);
  Table.Times.reserve(Candidates);
  Matches.reserve(MaxMatches);
}

std::optional<double> Tournament::getRecentRatio() const {
  if (Matches.size() < 2)
    return std::nullopt;
  // One of the two may be an accident.
  return std::min(Matches.end()[-1].Ratio, Matches.end()[-2].Ratio);
}

/// Whether the challenger wins, if that is clear.
std::optional<bool> Tournament::judge() const {
  double MeanWeight = 0;
  for (const Match &M : Matches)
    MeanWeight += M.Weight / double(Matches.size());
  Sum Lead, TimeSaved;
  for (const Match &M : Matches) {
    double Weight = std::min(M.Weight, MaxWeight * MeanWeight);
    Lead.add(-Weight *
             std::log(std::clamp(M.Ratio * Margin, 1 / MaxRatio, MaxRatio)));
    double Root = std::sqrt(std::clamp(M.Ratio, 1 / RoutRatio, RoutRatio));
    TimeSaved.add(Weight * (1 / Root - Root));
  }
  // Many small gains must not hide a few large losses.
  if (Lead.exceeds(LeadToWin) && TimeSaved.exceeds(-1))
    return true;
  if (!Lead.exceeds(LeadToLose) || Matches.size() == MaxMatches)
    return false;
  return std::nullopt;
}

bool Tournament::addMatch(uint64_t BestNs, uint64_t ChallengerNs,
                          bool EndsRound) {
  assert(!isOver());
  double Best = std::max(double(BestNs), 1.0);
  double Challenger = std::max(double(ChallengerNs), 1.0);
  // Heavy groups matter more. Unlike either time, this mean does not depend on
  // which candidate met the heavier of two launches.
  Matches.push_back({Challenger / Best, std::sqrt(Best * Challenger)});

  std::optional<bool> Wins;
  if (Matches.size() == RoutsToLose &&
      std::ranges::all_of(Matches, [](const Match &M) {
        return M.Ratio > RoutRatio && M.Weight > RoutNs;
      }))
    Wins = false;
  else if (EndsRound || Matches.size() == MaxMatches)
    Wins = judge();
  if (Wins)
    endDuel(*Wins);
  return Wins.has_value();
}

void Tournament::endDuel(bool ChallengerWins) {
  std::ranges::sort(Matches, {}, &Match::Ratio);
  double Half = 0;
  for (const Match &M : Matches)
    Half += M.Weight / 2;
  auto Median = std::ranges::find_if(
      Matches, [&](const Match &M) { return (Half -= M.Weight) <= 0; });
  Table.Times.push_back(Table.Times[Table.Best] * Median->Ratio);
  if (ChallengerWins)
    Table.Best = Table.Times.size() - 1;
  Matches.clear();
}

void Tournament::disqualify() {
  assert(!isOver());
  Matches.clear();
  Table.Times.push_back(0);
}
