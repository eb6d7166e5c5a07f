//===- LaunchTuner.cpp - Holds duels between a GPU's launches -------------===//

#include "LaunchTuner.h"
#include <algorithm>
#include <utility>

using namespace weft;

/// A launch that is briefer than this takes as long to start as to run.
static constexpr uint64_t BriefNs = 10'000;
/// Timing a launch costs some microseconds, and keeps it out of any batch.
static constexpr uint64_t NsPerSample = 1'000'000;
static constexpr uint64_t LaunchesPerBriefSample = 2048,
                          LaunchesPerFirstSample = 64;
/// The compiler takes a core of the host, and nothing from the kernel. So it
/// may run for longer than the kernel has, once that has run for a while.
static constexpr uint64_t CompileNsPerKernelNs = 2, UsualCompileNs = 20'000'000;
/// A GPU's times are steady, so two clear losses are enough, or one of a size
/// that no accident has.
static constexpr double ClearLoss = 1.1, Rout = 4, RoutNs = 1'000'000;

namespace {
/// A trial's number has these bits. Those above are the launches that a sample
/// stands for, or the duel and the place of a match.
enum TrialBit { OfChallenger = 1, InMatch = 2, AboveBits = 4 };
} // namespace

void LaunchTuner::begin(const weft_gpu_code &BestCode, bool Measures) {
  Best = &BestCode;
  IsOver = !Measures;
}

std::optional<uint64_t> LaunchTuner::chooseHalf() {
  if (SecondHalf)
    return std::exchange(SecondHalf, 0);
  std::optional<double> Ratio = Duel->getRecentRatio();
  auto *Free = std::ranges::find(Open, 0, &Match::Missing);
  auto Begun = size_t(std::ranges::count_if(Open, &Match::Missing));
  // Until the challenger is known, there is one match at a time.
  if (Free == Open.end() || (Begun && !Ratio) ||
      !Budget.canAfford(double(LastNs) * (Ratio.value_or(Challenger.Risk) - 1)))
    return std::nullopt;
  Free->Missing = 2;
  uint64_t Place = DuelNumber * Open.size() + (Free - Open.begin());
  uint64_t First = Place * AboveBits + InMatch + (Random() >> 8) % 2;
  SecondHalf = First ^ OfChallenger;
  return First;
}

const weft_gpu_code *LaunchTuner::choose(uint64_t &Trial) {
  Trial = 0;
  if (IsOver)
    return Best;
  std::lock_guard Lock(Mutex);
  if (Challenger.Code)
    if (std::optional<uint64_t> Half = chooseHalf()) {
      Trial = *Half;
      return Trial & OfChallenger ? Challenger.Code : Best.load();
    }
  uint64_t Period = !LastNs            ? (Samples ? LaunchesPerFirstSample : 2)
                    : LastNs < BriefNs ? LaunchesPerBriefSample
                                       : NsPerSample / LastNs;
  if (++Untimed >= Period) {
    ++Samples;
    Trial = std::exchange(Untimed, 0) * AboveBits;
  }
  return Best;
}

void LaunchTuner::endDuel(Outcome How) {
  if (How.Won)
    Best = Challenger.Code;
  Result = How;
  Challenger = {};
  Open = {};
  SecondHalf = 0;
  ++DuelNumber;
}

void LaunchTuner::judge(const Match &M) {
  if (std::ranges::count(M.Ns, WEFT_GPU_NOT_YET))
    return;
  if (std::ranges::count(M.Ns, 0))
    return endDuel({});
  // What the best would have taken for the challenger's launch.
  auto Fair =
      uint64_t(double(M.Ns[0]) * double(M.Items[1]) / double(M.Items[0]));
  Budget.earn(LastNs = M.Ns[0]);
  Budget.spend(M.Ns[1]);
  Budget.refund(std::min(Fair, M.Ns[1]));

  double Ratio = double(M.Ns[1]) / std::max(double(Fair), 1.0);
  if (Duel->addMatch(Fair, M.Ns[1], /*EndsRound=*/true))
    endDuel({Duel->getStandings().Best == 1, Duel->getStandings().Times[1]});
  else if (Duel->getRecentRatio() > ClearLoss ||
           (Ratio > Rout && double(M.Ns[1] - Fair) > RoutNs))
    endDuel({false, Ratio});
}

bool LaunchTuner::isChallengerDue() const {
  return !Challenger.Code && LastNs >= BriefNs &&
         CompileNs + UsualCompileNs <= CompileNsPerKernelNs * Budget.getTaken();
}

void LaunchTuner::report(uint64_t Trial, uint64_t Ns, uint64_t Items) {
  std::unique_lock Lock(Mutex);
  uint64_t Above = Trial / AboveBits;
  if (!(Trial & InMatch)) {
    if (Ns && Ns != WEFT_GPU_NOT_YET)
      Budget.earn((LastNs = Ns) * Above);
  } else if (Above / Open.size() == DuelNumber) {
    Match &M = Open[Above % Open.size()];
    M.Ns[Trial & OfChallenger] = Ns;
    M.Items[Trial & OfChallenger] = Items;
    if (--M.Missing == 0)
      judge(Match(M));
  }
  bool HasWork = !IsOver && (Result || isChallengerDue());
  Lock.unlock();
  if (HasWork)
    requestPreparation();
}

void LaunchTuner::prepare() {
  std::unique_lock Lock(Mutex);
  std::optional<Outcome> Last = std::exchange(Result, std::nullopt);
  bool Compiles = !IsOver && isChallengerDue();
  Lock.unlock();
  if (Last)
    record(*Last);
  if (!Compiles)
    return;

  uint64_t Start = now();
  std::optional<Candidate> Next = compileNext();
  if (!Next) {
    IsOver = true;
    return;
  }
  Tournament Fresh(2, {});
  Lock.lock();
  CompileNs += now() - Start;
  Duel.emplace(std::move(Fresh));
  Challenger = *Next;
  if (!Challenger.Code)
    endDuel({});
}
