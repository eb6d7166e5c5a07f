// Queues, which turn their order into dependencies, and their commands.

#ifndef WEFT_RUNTIME_QUEUE_H
#define WEFT_RUNTIME_QUEUE_H

#include "Event.h"
#include "weft/Process/Headroom.h"

namespace weft::rt {

class Command final : public weft_event, public Work {
public:
  enum Role { Ordinary, Marker, Barrier };

  explicit Command(weft_queue &Queue);

  /// Adds the command to its queue, and runs or submits it if it is ready.
  /// Either throws and changes nothing, or accepts the command.
  void enqueue(const weft_wait_list *Wait, weft_event **Event);
  void start() noexcept override;
  void finish(const Error *Failure) noexcept override;
  Successors successors(std::span<const Operation *> Into) noexcept override;
  weft_event_times times() const;

  Role Kind = Ordinary;
  /// The buffers that a transfer uses.
  Ref<Counted> Buffers[2];

private:
  friend struct ::weft_queue;

  void dispatch() noexcept override;
  void ending(int32_t Last) override;
  void retired() override;
  void addDependencies(std::span<weft_event *const> WaitList);
  /// The device that does the work, or null if there is none to do.
  weft_device *executor() const;
  /// Returns whether the preparation is over. If not, the command will be
  /// dispatched again.
  bool prepare() noexcept;
  void releaseFollower();

  Ref<weft_queue> Queue;
  uint64_t Queued = 0, Submitted = 0;
  bool InDeviceOrder = false;
  /// What prepare() waits for, or why it failed.
  Preparation::Events Pending;
  weft_result Refusal = WEFT_SUCCESS;

  // EventLock guards the rest.
  Command *Older = nullptr, *Newer = nullptr;
  Edge QueueEdge;
  std::vector<Edge> Edges;
  /// On a device that keeps order, the next command waits only until this one
  /// has been handed over.
  Command *Follower = nullptr;
  bool HandedOver = false;
  /// Its wait list had an unfinished event that is not from its queue.
  bool WaitsOutside = false;
};

} // namespace weft::rt

struct weft_queue final : weft::rt::Counted {
  weft_queue(weft_device &Device, uint32_t Flags);
  ~weft_queue() override;

  void finish();
  bool isIdle();
  /// Fails every command in a child process, where no thread will run them.
  static void abandonAll();

  weft_device &Device;
  const uint32_t Flags;

private:
  friend class weft::rt::Command;

  /// Made for the first window.
  std::unique_ptr<weft::rt::Pipeline> Windows;

  // EventLock guards the rest.
  weft_queue *Previous = nullptr, *Next = nullptr;
  /// The commands that have not retired are a list that ends here.
  weft::rt::Command *Newest = nullptr;
  /// What a new command must wait for, if it has not retired.
  weft::rt::Command *Fence = nullptr;
  /// What finish() will report. A fault goes before a cancelled command.
  weft::rt::Ref<weft_event> FirstFailed;
  /// What later commands inherit: from any command, and from the fences.
  weft::rt::Ref<weft_event> AnyFault, FenceFault;
};

namespace weft::rt {

/// The body of every weft_enqueue function. \p Describe fills in the command.
template <typename Fn>
weft_result enqueue(weft_queue *Queue, const weft_wait_list *Wait,
                    weft_event **Event, Fn &&Describe) {
  prepareThreadForFailure();
  return guarded([&] {
    auto C = makeRef<Command>(required(Queue, "queue"));
    Describe(*C);
    C->enqueue(Wait, Event);
  });
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_QUEUE_H
