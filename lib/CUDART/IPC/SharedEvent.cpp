//===- SharedEvent.cpp - An event in several processes --------------------===//

#include "SharedEvent.h"
#include "../Operation.h"
#include <atomic>
#include <climits>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

using namespace weft::cuda;

/// The file's contents. Records in different streams end in any order, so each
/// has a slot of its own. Numbers wrap, and record 0 is over from the start.
///
/// std::atomic's own waits do not reach across processes.
struct SharedEvent::Records {
  static constexpr uint32_t Slots = 4096;
  std::atomic<uint32_t> Latest;
  /// The number of the last record that ended in each slot.
  std::atomic<uint32_t> Ended[Slots];

  static bool isBefore(uint32_t A, uint32_t B) { return int32_t(A - B) < 0; }

  bool hasEnded(uint32_t Number) const {
    return !isBefore(Ended[Number % Slots], Number);
  }
  void await(uint32_t Number) {
    std::atomic<uint32_t> &Slot = Ended[Number % Slots];
    for (uint32_t Seen = Slot; isBefore(Seen, Number); Seen = Slot)
      syscall(SYS_futex, &Slot, FUTEX_WAIT, Seen, nullptr);
  }
  void end(uint32_t Number) {
    Ended[Number % Slots] = Number;
    syscall(SYS_futex, &Ended[Number % Slots], FUTEX_WAKE, INT_MAX);
  }
};

SharedEvent::Records &SharedEvent::getRecords() const {
  return *reinterpret_cast<Records *>(File->data());
}

std::shared_ptr<SharedEvent>
SharedEvent::wrap(std::unique_ptr<SharedFile> File) {
  if (!File || File->getLocator().Size != sizeof(Records))
    return nullptr;
  return std::shared_ptr<SharedEvent>(new SharedEvent(std::move(File)));
}

std::shared_ptr<SharedEvent> SharedEvent::create() {
  return wrap(SharedFile::create(sizeof(Records)));
}

std::shared_ptr<SharedEvent>
SharedEvent::open(const SharedFile::Locator &Wanted) {
  return wrap(SharedFile::open(Wanted));
}

weft_result SharedEvent::record(weft_queue *Queue) {
  Records &All = getRecords();
  uint32_t Number = ++All.Latest;
  All.await(Number - Records::Slots);
  // As a command, so that others know by the time that the stream is finished.
  weft_result Result = makeHostTask([Self = shared_from_this(), Number] {
    Self->getRecords().end(Number);
  })(Queue);
  if (Result != WEFT_SUCCESS)
    All.end(Number);
  return Result;
}

weft_result SharedEvent::getLatest(Marker &Reached) {
  std::lock_guard Guard(Mutex);
  uint32_t Number = getRecords().Latest;
  Reached = nullptr;
  if (getRecords().hasEnded(Number))
    return WEFT_SUCCESS;
  if (!Watched || WatchedNumber != Number) {
    weft_event *Event = nullptr;
    if (weft_result Result = weft_user_event_create(&Event))
      return Result;
    Marker Made(Event, weft_event_release);
    // A thread of the pool may not wait: the other process may be waiting for
    // work that the pool has yet to do.
    try {
      std::thread([Self = shared_from_this(), Number, Made] {
        Self->getRecords().await(Number);
        weft_user_event_resolve(Made.get(), WEFT_COMPLETE);
      }).detach();
    } catch (const std::system_error &) {
      return WEFT_ERROR_OUT_OF_MEMORY;
    }
    Watched = Made;
    WatchedNumber = Number;
  }
  Reached = Watched;
  return WEFT_SUCCESS;
}
