// C++17 owners for the handles of weft.h, which says what each call means.
// Copies share the object, and a failure throws weft::Exception.

#ifndef WEFT_WEFT_HPP
#define WEFT_WEFT_HPP

#include "weft/weft.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace weft {

class Exception : public std::runtime_error {
public:
  Exception(weft_result Code, const char *Message)
      : std::runtime_error(Message), Code(Code) {}
  weft_result code() const { return Code; }

private:
  weft_result Code;
};

inline void check(weft_result Result) {
  if (Result != WEFT_SUCCESS)
    throw Exception(Result, weft_last_error());
}

namespace detail {

/// Calls a function whose last parameter receives a new handle.
template <typename T, typename Fn, typename... Args>
T *create(Fn Function, Args... Arguments) {
  T *Result = nullptr;
  check(Function(Arguments..., &Result));
  return Result;
}

template <typename T, void (*Retain)(T *), void (*Release)(T *)> class Handle {
public:
  Handle() = default;
  /// Takes over the caller's reference.
  explicit Handle(T *Object) : Object(Object) {}
  Handle(const Handle &Other) : Object(Other.Object) { Retain(Object); }
  Handle(Handle &&Other) noexcept : Object(std::exchange(Other.Object, {})) {}
  Handle &operator=(Handle Other) noexcept {
    std::swap(Object, Other.Object);
    return *this;
  }
  ~Handle() { Release(Object); }

  T *get() const { return Object; }

private:
  T *Object = nullptr;
};

template <typename T> constexpr weft_scalar scalarOf() {
  constexpr int Log2 = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  if (std::is_integral_v<T> && sizeof(T) <= 8)
    return weft_scalar(WEFT_SCALAR_I8 + 2 * Log2 + std::is_unsigned_v<T>);
  if (std::is_same_v<T, float>)
    return WEFT_SCALAR_F32;
  return std::is_same_v<T, double> ? WEFT_SCALAR_F64 : WEFT_SCALAR_OTHER;
}

} // namespace detail

class Device {
public:
  /// The CPU.
  Device() : Object(weft_cpu_device()) {}
  explicit Device(uint32_t Index)
      : Object(detail::create<weft_device>(weft_device_get, Index)) {}

  static uint32_t count() { return weft_device_count(); }
  const weft_device_info &info() const { return *weft_device_get_info(Object); }
  weft_device *get() const { return Object; }

private:
  weft_device *Object;
};

class Buffer : public detail::Handle<weft_buffer, weft_buffer_retain,
                                     weft_buffer_release> {
public:
  using Handle::Handle;
  Buffer(Device On, size_t Bytes)
      : Handle(
            detail::create<weft_buffer>(weft_buffer_create, On.get(), Bytes)) {}
  /// Over the caller's memory.
  Buffer(Device On, void *Memory, size_t Bytes)
      : Handle(detail::create<weft_buffer>(weft_buffer_wrap, On.get(), Memory,
                                           Bytes)) {}
  template <typename T>
  Buffer(Device On, std::vector<T> &Memory)
      : Buffer(On, Memory.data(), Memory.size() * sizeof(T)) {}

  Buffer slice(size_t Offset, size_t Bytes) const {
    return Buffer(
        detail::create<weft_buffer>(weft_buffer_slice, get(), Offset, Bytes));
  }
  size_t size() const { return weft_buffer_size(get()); }
  template <typename T = void> T *address() const {
    return static_cast<T *>(weft_buffer_address(get()));
  }
  weft_place at(size_t Offset = 0) const {
    return weft_in_buffer(get(), Offset);
  }
};

class Event
    : public detail::Handle<weft_event, weft_event_retain, weft_event_release> {
public:
  using Handle::Handle;
  static Event user() {
    return Event(detail::create<weft_event>(weft_user_event_create));
  }

  void resolve(int32_t Status = WEFT_COMPLETE) const {
    check(weft_user_event_resolve(get(), Status));
  }
  int32_t status() const { return weft_event_status(get()); }
  void wait() const {
    weft_event *Self = get();
    check(weft_wait(&Self, 1));
  }
  weft_event_times times() const {
    weft_event_times Times;
    check(weft_event_get_times(get(), &Times));
    return Times;
  }
  /// \p Callback receives the status, and must not throw.
  void on(weft_status Status, std::function<void(int32_t)> Callback) const {
    using Function = decltype(Callback);
    auto Owned = std::make_unique<Function>(std::move(Callback));
    auto Call = [](weft_event *, int32_t Reached, void *Data) noexcept {
      (*std::unique_ptr<Function>(static_cast<Function *>(Data)))(Reached);
    };
    check(weft_event_on_status(get(), Status, Call, Owned.get()));
    (void)Owned.release();
  }
};

/// One to three sizes or positions.
struct Index {
  Index() = default;
  Index(uint64_t X) : Dims(1), Values{X} {}
  Index(uint64_t X, uint64_t Y) : Dims(2), Values{X, Y} {}
  Index(uint64_t X, uint64_t Y, uint64_t Z) : Dims(3), Values{X, Y, Z} {}

  /// Dimensions that were not given become \p Default.
  void copyTo(uint64_t (&To)[3], uint64_t Default) const {
    std::fill(std::copy_n(Values, Dims, To), To + 3, Default);
  }

  uint32_t Dims = 0;
  uint64_t Values[3] = {};
};

struct Range : weft_range {
  Range(Index Global, Index Local = {}, Index Offset = {})
      : weft_range{
            std::max({Global.Dims, Local.Dims, Offset.Dims}), {}, {}, {}} {
    Global.copyTo(global, 1);
    Local.copyTo(local, Local.Dims != 0);
    Offset.copyTo(offset, 0);
  }
};

/// The argument of a `local` parameter.
struct LocalBytes {
  size_t Size;
};

/// The pixels that start a buffer. The type of image is the parameter's.
struct Image : weft_image {
  Image(Buffer In, weft_channel_order Order, weft_channel_type Type, Index Size,
        size_t RowPitch = 0, size_t SlicePitch = 0)
      : weft_image{In.get(), Order, Type, {}, RowPitch, SlicePitch},
        Pixels(std::move(In)) {
    for (uint32_t Axis = 0; Axis != Size.Dims; ++Axis)
      size[Axis] = uint32_t(std::min<uint64_t>(Size.Values[Axis], UINT32_MAX));
  }
  Buffer Pixels;
};

/// A kernel with its range and a copy of its arguments. An argument is a
/// Buffer, an Image, a pointer, LocalBytes or a value of exactly the
/// parameter's type.
class Launch {
public:
  template <typename... Args>
  Launch(const weft_kernel &Kernel, const Range &Over, const Args &...Arguments)
      : Kernel(&Kernel), Over(Over) {
    (add(Arguments), ...);
  }

  Launch &setDynamicLocalBytes(size_t Bytes) {
    DynamicLocalBytes = Bytes;
    return *this;
  }
  /// Points into this object.
  weft_launch get() const {
    return {Kernel,
            Bound.data(),
            Bound.size(),
            Over,
            DynamicLocalBytes,
            nullptr,
            nullptr,
            {}};
  }

private:
  void add(const Buffer &B) {
    Kept.push_back(std::make_shared<Buffer>(B));
    Bound.push_back(weft_buffer_arg(B.get()));
  }
  void add(const Image &I) {
    auto Copy = std::make_shared<Image>(I);
    Kept.push_back(Copy);
    Bound.push_back(weft_image_arg(Copy.get()));
  }
  void add(LocalBytes Local) { Bound.push_back(weft_local_arg(Local.Size)); }
  template <typename T> void add(const T &Value) {
    if constexpr (std::is_convertible_v<const T &, const void *>) {
      Bound.push_back(weft_pointer_arg(Value));
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      Kept.push_back(std::make_shared<T>(Value));
      Bound.push_back({WEFT_ARG_VALUE, detail::scalarOf<T>(), Kept.back().get(),
                       sizeof(T)});
    }
  }

  const weft_kernel *Kernel;
  weft_range Over;
  size_t DynamicLocalBytes = 0;
  std::vector<weft_arg> Bound;
  std::vector<std::shared_ptr<const void>> Kept;
};

using Graph = detail::Handle<weft_graph, weft_graph_retain, weft_graph_release>;
using Subgrid = weft_subgrid *;

struct Dependency {
  Dependency(Subgrid On, weft_dependency_type Type = WEFT_DEPENDENCY_COMPLETE)
      : On(On), Type(Type) {}
  Subgrid On;
  weft_dependency_type Type;
};

/// Valid while its schedule is.
struct Workset {
  Subgrid addSubgrid(Index Begin, Index End,
                     const std::vector<Dependency> &After = {}) const {
    std::vector<Subgrid> On;
    std::vector<weft_dependency_type> Types;
    for (const Dependency &D : After) {
      On.push_back(D.On);
      Types.push_back(D.Type);
    }
    weft_subgrid_desc Desc{3, {}, {}, On.data(), Types.data(), On.size()};
    Begin.copyTo(Desc.begin, 0);
    End.copyTo(Desc.end, 1);
    return detail::create<weft_subgrid>(weft_subgrid_create, Object, &Desc);
  }

  weft_workset *Object;
};

/// Valid while its schedule is.
struct WorkerGrid {
  Workset addWorkset(const void *Data = nullptr, size_t Size = 0) const {
    return {
        detail::create<weft_workset>(weft_workset_create, Object, Data, Size)};
  }

  weft_worker_grid *Object;
};

struct Stage {
  Stage(Launch Work, uint64_t Halo = 0) : Work(std::move(Work)), Halo(Halo) {}
  Launch Work;
  uint64_t Halo;
};

class Schedule : public detail::Handle<weft_schedule, weft_schedule_retain,
                                       weft_schedule_release> {
public:
  explicit Schedule(Device On = {})
      : Handle(detail::create<weft_schedule>(weft_schedule_create, On.get())) {}

  void setPolicy(weft_policy Policy) const {
    check(weft_schedule_set_policy(get(), Policy));
  }
  WorkerGrid addGrid(const Launch &Work) const {
    weft_launch Request = Work.get();
    return {detail::create<weft_worker_grid>(weft_worker_grid_create, get(),
                                             &Request)};
  }
  void addChain(const std::vector<Stage> &Stages, uint64_t SlabSize = 0) const {
    std::vector<weft_stage> Plain;
    for (const Stage &S : Stages)
      Plain.push_back({S.Work.get(), S.Halo});
    check(weft_schedule_add_chain(get(), Plain.data(), Plain.size(), SlabSize));
  }
  Graph instantiate() const {
    return Graph(detail::create<weft_graph>(weft_schedule_instantiate, get()));
  }
};

class Queue
    : public detail::Handle<weft_queue, weft_queue_retain, weft_queue_release> {
public:
  using Events = std::vector<Event>;

  explicit Queue(Device On = {}, uint32_t Flags = 0)
      : Handle(detail::create<weft_queue>(weft_queue_create, On.get(), Flags)) {
  }

  Event launch(const Launch &Work, const Events &After = {}) const {
    weft_launch Request = Work.get();
    return enqueue(After, weft_enqueue_launch, &Request);
  }
  Event launch(const Graph &Work, const Events &After = {}) const {
    return enqueue(After, weft_enqueue_graph, Work.get());
  }
  Event copy(weft_place To, weft_place From, size_t Bytes,
             const Events &After = {}) const {
    return enqueue(After, weft_enqueue_copy, To, From, Bytes);
  }
  /// Both of these move the whole buffer.
  Event write(const Buffer &To, const void *From,
              const Events &After = {}) const {
    return copy(To.at(), weft_at_pointer(From), To.size(), After);
  }
  Event read(const Buffer &From, void *To, const Events &After = {}) const {
    return copy(weft_at_pointer(To), From.at(), From.size(), After);
  }
  template <typename T>
  Event fill(const Buffer &To, const T &Value, const Events &After = {}) const {
    return enqueue(After, weft_enqueue_fill, To.at(), &Value, sizeof(T),
                   To.size());
  }
  Event marker(const Events &After = {}) const {
    return enqueue(After, weft_enqueue_marker);
  }
  Event barrier(const Events &After = {}) const {
    return enqueue(After, weft_enqueue_barrier);
  }
  void finish() const { check(weft_queue_finish(get())); }

private:
  template <typename Fn, typename... Args>
  Event enqueue(const Events &After, Fn Function, Args... Arguments) const {
    std::vector<weft_event *> Plain;
    for (const Event &E : After)
      Plain.push_back(E.get());
    weft_wait_list Wait{Plain.data(), Plain.size()};
    return Event(
        detail::create<weft_event>(Function, get(), Arguments..., &Wait));
  }
};

} // namespace weft

#endif // WEFT_WEFT_HPP
