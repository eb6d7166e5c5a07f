//===- ThreadTrial.cpp - Whether one thread beats all of them -------------===//

#include "ThreadTrial.h"
#include <algorithm>

using namespace weft;

/// One thread wins a near tie, since it leaves the other cores free.
static constexpr double Tie = 1.1;
static constexpr int ScoreToLead = 4, ScoreToEnd = -3;
static constexpr unsigned LaunchesBetweenProbes = 32;
/// The runtime may never heed the wish, or never share these launches.
static constexpr unsigned MaxLaunchesWithoutProbe = 1024, MaxUnshared = 8;

void ThreadTrial::ran(uint64_t StartNs, uint64_t EndNs, uint64_t Groups,
                      uint64_t LaunchGroups) {
  for (uint64_t Seen = Start; !Seen || StartNs < Seen;)
    if (Start.compare_exchange_weak(Seen, StartNs))
      break;
  ThreadNs += EndNs - StartNs;
  if ((GroupsDone += Groups) < LaunchGroups)
    return;
  // Launches that run side by side make for a wrong time, but for either way.
  uint64_t Begin = Start.exchange(0);
  Launch Done = {Groups == LaunchGroups, GroupsDone.exchange(0),
                 double(EndNs - Begin), double(ThreadNs.exchange(0))};
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock || IsOver || !Begin || Begin >= EndNs)
    return;
  if (Done.WasAlone != OneThreadLeads && Last.WasAlone == OneThreadLeads &&
      Done.Groups == Last.Groups)
    compare(Last, Done);
  Last = Done;
  planNext(Done);
}

void ThreadTrial::compare(const Launch &Usual, const Launch &Probe) {
  ProbeRatio = Probe.Ns / Usual.Ns;
  Budget.spend(uint64_t(Usual.ThreadNs * std::max(ProbeRatio - 1, 0.0)));
  bool OneWins = (Probe.WasAlone ? ProbeRatio : 1 / ProbeRatio) <= Tie;
  Score = std::min(Score + (OneWins ? 1 : -1), ScoreToLead);
  if (Score == ScoreToLead || Score <= 0)
    OneThreadLeads = Score > 0;
  SinceProbe = 0;
}

void ThreadTrial::planNext(const Launch &Done) {
  Unshared = Done.WasAlone && !IsNextAlone ? Unshared + 1 : 0;
  if (Score == ScoreToEnd || Unshared == MaxUnshared ||
      ++SinceProbe > MaxLaunchesWithoutProbe) {
    IsOver = true;
    IsNextAlone = false;
    return;
  }
  // At worst, one thread takes as long as all took together.
  double Ratio = ProbeRatio ? ProbeRatio : Done.ThreadNs / Done.Ns;
  // Gaps of two and three launches fall in with no rhythm of the program's.
  unsigned Gap = Score == ScoreToLead ? LaunchesBetweenProbes : 2 + (Score & 1);
  bool Probes = Done.WasAlone == OneThreadLeads && SinceProbe >= Gap &&
                Budget.canAfford(Done.ThreadNs * (Ratio - 1));
  IsNextAlone = OneThreadLeads != Probes;
}
