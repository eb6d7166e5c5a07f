//===- RangeTuner.cpp - Holds a tournament within real launches -----------===//

#include "RangeTuner.h"
#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

using namespace weft;

/// A trial is long enough for the caches to settle, and short enough that it
/// seldom loses its core, and that a poor challenger does little harm.
static constexpr double TrialNs = 400'000;
/// Spread over the whole range.
static constexpr uint64_t TrialsPerLaunch = 16;
/// Ends a duel whose boxes never come again.
static constexpr unsigned MaxTrials = 4096;
static constexpr uint64_t NsBetweenRequests = 1'000'000;

/// How many times slower than the best an untried challenger is taken to be.
/// Where a trial cannot be made short, to wait for the worst would be for ever.
static constexpr double WorstRisk = 64, LikelyRisk = 4;

static uint64_t countGroups(const weft_group_range &Box) {
  return (Box.end[0] - Box.begin[0]) * (Box.end[1] - Box.begin[1]) *
         (Box.end[2] - Box.begin[2]);
}

static uint64_t countGroups(const weft_geometry &Launch) {
  return Launch.num_groups[0] * Launch.num_groups[1] * Launch.num_groups[2];
}

static bool contains(const weft_group_range &Box,
                     const weft_group_range &Part) {
  return std::ranges::equal(Box.begin, Part.begin, std::less_equal()) &&
         std::ranges::equal(Box.end, Part.end, std::greater_equal());
}

RangeTuner::RangeTuner(unsigned Candidates, Standings SoFar,
                       const weft_kernel &BestCode, bool MayContend)
    : weft_tuner(), Best(&BestCode), Threads(Budget, MayContend),
      Contest(Candidates, std::move(SoFar)) {
  IsOver = Contest.isOver();
  get_step = [](weft_tuner *Self, uint32_t *Step) {
    auto &Tuner = *static_cast<RangeTuner *>(Self);
    Tuner.getStep(Step);
    if (Tuner.Threads.wantsOneThread())
      Step[0] = UINT32_MAX;
  };
  run = [](weft_tuner *Self, const void *Args, const weft_geometry *Geometry,
           const weft_group_range *Box, void *Arena) {
    static_cast<RangeTuner *>(Self)->runRange({Args, *Geometry, Arena}, *Box);
  };
}

void RangeTuner::getStep(uint32_t Step[3]) const {
  const weft_kernel *Code = Best, *Other = Challenger;
  // Steps are powers of two, so the larger suits both.
  for (unsigned Dim = 0; Dim != 3; ++Dim)
    Step[Dim] = std::max(Code->step[Dim], Other ? Other->step[Dim] : 0);
}

uint64_t RangeTuner::runTimed(const weft_kernel &Code, const Call &C,
                              const weft_group_range &Box) {
  uint64_t Start = now();
  Code.entry(C.Args, &C.Geometry, &Box, C.Arena);
  GroupsRun += countGroups(Box);
  return now() - Start;
}

uint64_t RangeTuner::runBest(const Call &C, const weft_group_range &Box) {
  uint64_t Ns = runTimed(*Best, C, Box);
  Budget.earn(Ns);
  return Ns;
}

void RangeTuner::runAround(const Call &C, weft_group_range Box,
                           const weft_group_range &Hole) {
  assert(contains(Box, Hole));
  for (unsigned Dim : {2, 1, 0}) {
    weft_group_range Before = Box, After = Box;
    Before.end[Dim] = Box.begin[Dim] = Hole.begin[Dim];
    After.begin[Dim] = Box.end[Dim] = Hole.end[Dim];
    for (const weft_group_range &Side : {Before, After})
      if (countGroups(Side))
        runBest(C, Side);
  }
}

double RangeTuner::predictNs(const weft_group_range &Box) const {
  return double(Budget.getTaken()) * double(countGroups(Box)) /
         double(std::max<uint64_t>(GroupsRun, 1));
}

/// Cuts between two steps, and keeps rows whole for as long as it can.
std::optional<std::array<weft_group_range, 2>>
RangeTuner::bisect(const weft_geometry &Geometry,
                   const weft_group_range &Box) const {
  uint32_t Items[3];
  getStep(Items);
  for (unsigned Dim : {2, 1, 0}) {
    if (Dim == 0 && (getBestCode().flags & WEFT_KERNEL_LONG_RANGES))
      break;
    uint64_t Step = std::max(Items[Dim], 1u);
    Step /= std::gcd(Step, Geometry.local_size[Dim]);
    if (uint64_t Half = (Box.end[Dim] - Box.begin[Dim]) / Step / 2 * Step) {
      std::array Halves = {Box, Box};
      Halves[0].end[Dim] = Halves[1].begin[Dim] = Box.begin[Dim] + Half;
      return Halves;
    }
  }
  return std::nullopt;
}

/// The second half of a match that lies in \p Box, or else perhaps a first.
std::optional<RangeTuner::Trial>
RangeTuner::chooseTrial(const Call &C, const weft_group_range &Box,
                        std::optional<Trial> &FirstHalf) {
  auto IsAffordable = [&](const weft_group_range &Part) {
    double Ns = predictNs(Part);
    std::optional<double> Ratio = Contest.getRecentRatio();
    return Budget.canAfford(
        Ratio ? *Ratio * Ns
              : std::max(LikelyRisk * Ns, WorstRisk * std::min(Ns, TrialNs)));
  };
  uint64_t Groups = countGroups(C.Geometry);
  for (Trial &T : Open)
    if (T.LaunchGroups && contains(Box, T.Box)) {
      if (!T.OfChallenger && !IsAffordable(T.Box))
        return std::nullopt;
      FirstHalf = std::exchange(T, {});
      return Trial{FirstHalf->Box, Groups, !FirstHalf->OfChallenger};
    }

  double Part = double(countGroups(Box)) / double(Groups);
  if (std::uniform_real_distribution()(Random) >= Part * TrialsPerLaunch)
    return std::nullopt;
  Trial New = {Box, Groups, /*OfChallenger=*/Random() % 2 == 0};
  while (predictNs(New.Box) > TrialNs) {
    auto Halves = bisect(C.Geometry, New.Box);
    if (!Halves)
      break;
    New.Box = (*Halves)[Random() % 2];
  }
  return IsAffordable(New.Box) ? std::optional(New) : std::nullopt;
}

void RangeTuner::record(const Trial &Done,
                        const std::optional<Trial> &FirstHalf) {
  if (!FirstHalf) {
    Open[Opened++ % Open.size()] = Done;
    if (Opened == MaxTrials) {
      Contest.disqualify();
      endDuel();
    }
    return;
  }
  Budget.refund(std::min(Done.Ns, FirstHalf->Ns));
  unsigned Candidate = Contest.getChallenger();
  // A round is as long as a launch, so that every part of the range has a say.
  if (!RoundEnd)
    RoundEnd = GroupsRun + Done.LaunchGroups;
  bool EndsRound = GroupsRun >= RoundEnd;
  if (EndsRound)
    RoundEnd = 0;
  const Trial &OfBest = Done.OfChallenger ? *FirstHalf : Done;
  const Trial &OfChallenger = Done.OfChallenger ? Done : *FirstHalf;
  if (!Contest.addMatch(OfBest.Ns, OfChallenger.Ns, EndsRound))
    return;
  if (Contest.getStandings().Best == Candidate)
    Best = Challenger.load();
  endDuel();
}

void RangeTuner::endDuel() {
  Challenger = nullptr;
  Open = {};
  Opened = 0;
  RoundEnd = 0;
  IsSaved = false;
  NextRequest = 0;
}

void RangeTuner::runWithTrials(const Call &C, const weft_group_range &Box) {
  // A thread that is alone gets the whole launch at once.
  if (countGroups(Box) > countGroups(C.Geometry) / TrialsPerLaunch &&
      predictNs(Box) > 2 * TrialNs)
    if (auto Halves = bisect(C.Geometry, Box)) {
      for (const weft_group_range &Half : *Halves)
        runWithTrials(C, Half);
      return;
    }

  std::optional<Trial> Chosen, FirstHalf;
  const weft_kernel *Rival = nullptr;
  if (std::unique_lock Lock(Mutex, std::try_to_lock);
      Lock && (Rival = Challenger))
    Chosen = chooseTrial(C, Box, FirstHalf);
  if (!Chosen) {
    runBest(C, Box);
    return;
  }
  runAround(C, Box, Chosen->Box);
  if (Chosen->OfChallenger)
    Budget.spend(Chosen->Ns = runTimed(*Rival, C, Chosen->Box));
  else
    Chosen->Ns = runBest(C, Chosen->Box);
  // Another thread may have ended the duel meanwhile.
  if (std::lock_guard Lock(Mutex); Challenger == Rival)
    record(*Chosen, FirstHalf);
}

bool RangeTuner::isChallengerDue() const {
  return !IsOver && !Contest.isOver() && !Challenger &&
         Budget.canAfford(predictCompileNs(Contest.getChallenger()));
}

void RangeTuner::runRange(const Call &C, const weft_group_range &Box) {
  if (isOver())
    return getBestCode().entry(C.Args, &C.Geometry, &Box, C.Arena);
  if (!GroupsOfFirstLaunch)
    GroupsOfFirstLaunch = countGroups(C.Geometry);
  uint64_t Start = Threads.isOver() ? 0 : now();
  if (Challenger)
    runWithTrials(C, Box);
  else
    runBest(C, Box);
  if (Start)
    Threads.ran(Start, now(), countGroups(Box), countGroups(C.Geometry));

  // A compiler would take a core from the launch that a first result waits for.
  if (Budget.getTaken() < NextRequest || GroupsRun <= GroupsOfFirstLaunch ||
      Budget.isLifted())
    return;
  NextRequest = Budget.getTaken() + NsBetweenRequests;
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (Lock && (!IsSaved || isChallengerDue())) {
    Lock.unlock();
    requestPreparation();
  }
}

void RangeTuner::prepare() {
  std::unique_lock Lock(Mutex);
  bool Compiles = isChallengerDue();
  bool Saves = !std::exchange(IsSaved, true);
  unsigned Candidate = Contest.getChallenger();
  if (Contest.isOver())
    IsOver = true;
  Lock.unlock();

  uint64_t Start = now();
  if (Saves)
    save(getStandings());
  const weft_kernel *Code = Compiles ? compile(Candidate) : nullptr;
  Budget.spend(now() - Start);
  if (!Compiles)
    return;

  Lock.lock();
  // stop() may have come meanwhile.
  if (IsOver)
    return;
  if (Code) {
    Challenger = Code;
    return;
  }
  Contest.disqualify();
  IsSaved = false;
}

void RangeTuner::stop() {
  std::lock_guard Lock(Mutex);
  IsOver = true;
  Challenger = nullptr;
}

Standings RangeTuner::getStandings() {
  std::lock_guard Lock(Mutex);
  return Contest.getStandings();
}
