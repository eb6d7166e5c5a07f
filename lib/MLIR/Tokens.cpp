//===- Tokens.cpp - The order that async tokens give commands -------------===//

#include "Tokens.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

using namespace weft;
using namespace weft::mlir_runtime;

/// As on a GPU, the host stalls once it is this far ahead.
constexpr size_t MaxUnfinished = 1024;

void mlir_runtime::fail(const std::string &Message) {
  std::fflush(stdout);
  std::fprintf(stderr, "weft: error: %s\n", Message.c_str());
  // The program's destructors are in a JIT that is still running.
  std::_Exit(EXIT_FAILURE);
}

void mlir_runtime::check(weft_result Result) {
  if (Result != WEFT_SUCCESS)
    fail(weft_last_error());
}

namespace {

using Event = std::shared_ptr<weft_event>;

struct Commands {
  Commands() {
    check(
        weft_queue_create(weft_cpu_device(), WEFT_QUEUE_OUT_OF_ORDER, &Queue));
  }

  std::vector<Event> get(Token T);
  void add(Token T, const std::vector<Event> &More);
  /// Returns whether the host is too far ahead.
  bool replace(Token T, const Event &New);

  weft_queue *Queue = nullptr;

private:
  void forgetFinished();

  std::mutex Lock;
  std::unordered_map<Token, std::vector<Event>> ByToken;
  size_t SweepAt = MaxUnfinished;
  std::deque<Event> Latest;
};

} // namespace

/// Never destroyed, because a program unloads its modules as it exits.
static Commands &getCommands() {
  static auto *All = new Commands;
  return *All;
}

static bool isComplete(const Event &E) {
  return weft_event_status(E.get()) == WEFT_COMPLETE;
}

void Commands::forgetFinished() {
  if (ByToken.size() < SweepAt)
    return;
  std::erase_if(ByToken, [](const auto &Entry) {
    return std::ranges::all_of(Entry.second, isComplete);
  });
  SweepAt = 2 * ByToken.size() + MaxUnfinished;
}

std::vector<Event> Commands::get(Token T) {
  std::scoped_lock Guard(Lock);
  auto Found = ByToken.find(T);
  return Found == ByToken.end() ? std::vector<Event>() : Found->second;
}

void Commands::add(Token T, const std::vector<Event> &More) {
  std::scoped_lock Guard(Lock);
  for (const Event &E : More)
    if (!isComplete(E) && !std::ranges::count(ByToken[T], E))
      ByToken[T].push_back(E);
  forgetFinished();
}

bool Commands::replace(Token T, const Event &New) {
  std::scoped_lock Guard(Lock);
  ByToken[T] = {New};
  forgetFinished();
  Latest.push_back(New);
  if (Latest.size() <= 2 * MaxUnfinished)
    return false;
  std::erase_if(Latest, isComplete);
  return Latest.size() > MaxUnfinished;
}

static std::vector<weft_event *> getHandles(const std::vector<Event> &Events) {
  std::vector<weft_event *> Handles(Events.size());
  std::ranges::transform(Events, Handles.begin(), &Event::get);
  return Handles;
}

static void waitForEvents(const std::vector<Event> &Events) {
  check(weft_wait(getHandles(Events).data(), Events.size()));
}

static std::atomic<bool> SomeCodeWaits, SomeCodeDoesNot;

void mlir_runtime::noteHostCode(bool Waits) {
  (Waits ? SomeCodeWaits : SomeCodeDoesNot) = true;
}

Token mlir_runtime::createToken() {
  static std::atomic<Token> Last;
  return ++Last;
}

void mlir_runtime::join(Token Later, Token Earlier) {
  getCommands().add(Later, getCommands().get(Earlier));
}

void mlir_runtime::enqueue(Token T, const Enqueuer &Enqueue) {
  Commands &All = getCommands();
  std::vector<Event> Earlier = All.get(T);
  std::vector<weft_event *> Handles = getHandles(Earlier);
  weft_wait_list Wait = {Handles.data(), Handles.size()};
  weft_event *Handle = nullptr;
  check(Enqueue(All.Queue, &Wait, &Handle));
  Event New(Handle, weft_event_release);
  if (!T || !SomeCodeWaits || SomeCodeDoesNot || All.replace(T, New))
    waitForEvents({New});
}

void mlir_runtime::waitFor(Token T) { waitForEvents(getCommands().get(T)); }

void mlir_runtime::waitForAll() {
  check(weft_queue_finish(getCommands().Queue));
}
