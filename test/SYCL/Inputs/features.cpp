// Each part compares a kernel's results with those of a loop on the host. They
// are one program because DPC++ takes long to compile its headers.

#include <sycl/sycl.hpp>

#include <cmath>
#include <complex>
#include <cstdio>
#include <numeric>
#include <vector>

namespace {

constexpr size_t Count = 4096, GroupSize = 64;
const sycl::nd_range<1> Groups(Count, GroupSize);
constexpr sycl::specialization_id<int> Factor(1);

int valueAt(size_t I) { return int(I * 2654435761u % 1000) - 400; }

/// Count elements of shared memory.
template <typename T> struct Shared {
  explicit Shared(sycl::queue &Queue)
      : Queue(Queue), Data(sycl::malloc_shared<T>(Count, Queue)) {
    for (size_t I = 0; I < Count; ++I)
      Data[I] = T(valueAt(I));
  }
  ~Shared() { sycl::free(Data, Queue); }
  sycl::queue &Queue;
  T *const Data;
};

template <typename Test> bool holdsForAll(Test Holds) {
  for (size_t I = 0; I < Count; ++I)
    if (!Holds(I))
      return false;
  return true;
}

int sumOf(size_t Begin, size_t End) {
  int Sum = 0;
  for (size_t I = Begin; I < End; ++I)
    Sum += valueAt(I);
  return Sum;
}

bool buffers(sycl::queue &Queue) {
  std::vector<int> In(Count), Out(Count);
  for (size_t I = 0; I < Count; ++I)
    In[I] = valueAt(I);
  {
    sycl::buffer From(In.data(), sycl::range(32, 128));
    sycl::buffer To(Out.data(), sycl::range(128, 32));
    Queue.submit([&](sycl::handler &H) {
      sycl::accessor Read(From, H, sycl::read_only);
      sycl::accessor Write(To, H, sycl::write_only, sycl::no_init);
      H.parallel_for(From.get_range(),
                     [=](sycl::id<2> I) { Write[I[1]][I[0]] = Read[I]; });
    });
  }
  return holdsForAll(
      [&](size_t I) { return Out[I % 128 * 32 + I / 128] == In[I]; });
}

bool pointers(sycl::queue &Queue) {
  Shared<int> In(Queue);
  int *Device = sycl::malloc_device<int>(Count, Queue);
  int *Host = sycl::malloc_host<int>(Count, Queue);
  int **Indirect = sycl::malloc_shared<int *>(1, Queue);
  *Indirect = In.Data;
  Queue.prefetch(In.Data, Count * sizeof(int));
  Queue.fill(Device, 7, Count);
  // DPC++ rounds this range up, and tests each item against its end.
  Queue.parallel_for(Count - 1, [=](size_t I) { Device[I] += (*Indirect)[I]; });
  Queue.copy(Device, Host, Count).wait();
  bool Right = holdsForAll([&](size_t I) {
                 return Host[I] == 7 + (I < Count - 1 ? valueAt(I) : 0);
               }) &&
               sycl::get_pointer_type(Device + 5, Queue.get_context()) ==
                   sycl::usm::alloc::device;
  for (void *Pointer : {(void *)Device, (void *)Host, (void *)Indirect})
    sycl::free(Pointer, Queue);
  return Right;
}

bool localMemory(sycl::queue &Queue) {
  Shared<int> Values(Queue);
  Queue.submit([&, Data = Values.Data](sycl::handler &H) {
    sycl::local_accessor<int> Tile(GroupSize, H);
    H.parallel_for(Groups, [=](sycl::nd_item<1> Item) {
      size_t Own = Item.get_local_id(0), I = Item.get_global_id(0);
      Tile[Own] = Data[I];
      sycl::group_barrier(Item.get_group());
      Data[I] = Tile[GroupSize - 1 - Own];
    });
  });
  Queue.wait();
  return holdsForAll(
      [&](size_t I) { return Values.Data[I] == valueAt(I ^ (GroupSize - 1)); });
}

bool hierarchy(sycl::queue &Queue) {
  Shared<int> Values(Queue);
  Queue.submit([&, Data = Values.Data](sycl::handler &H) {
    H.parallel_for_work_group(
        Groups.get_group_range(), Groups.get_local_range(),
        [=](sycl::group<1> Group) {
          int First = Data[Group.get_group_id(0) * GroupSize];
          Group.parallel_for_work_item([&](sycl::h_item<1> Item) {
            Data[Item.get_global_id(0)] -= First;
          });
        });
  });
  Queue.wait();
  return holdsForAll([&](size_t I) {
    return Values.Data[I] == valueAt(I) - valueAt(I - I % GroupSize);
  });
}

bool subGroups(sycl::queue &Queue) {
  constexpr size_t Size = 8;
  Shared<int> Values(Queue);
  Queue.parallel_for(
      Groups, [=, Data = Values.Data](
                  sycl::nd_item<1> Item) [[sycl::reqd_sub_group_size(Size)]] {
        sycl::sub_group Lanes = Item.get_sub_group();
        int &Own = Data[Item.get_global_id(0)];
        int Next = sycl::shift_group_left(Lanes, Own);
        int Before = sycl::shift_group_right(Lanes, Own);
        size_t Lane = Lanes.get_local_linear_id();
        Own = sycl::reduce_over_group(Lanes, Own, sycl::plus<>()) +
              3 * sycl::exclusive_scan_over_group(Lanes, Own, sycl::plus<>()) +
              5 * sycl::group_broadcast(Lanes, Own, 2) +
              7 * sycl::permute_group_by_xor(Lanes, Own, 1) +
              11 * sycl::select_from_group(Lanes, Own, Size - 1 - Lane) +
              13 * (Lane == 0 ? Next : Before) +
              sycl::any_of_group(Lanes, Own > 500);
      });
  Queue.wait();
  return holdsForAll([&](size_t I) {
    size_t First = I - I % Size;
    bool Any = false;
    for (size_t J = First; J < First + Size; ++J)
      Any |= valueAt(J) > 500;
    return Values.Data[I] == sumOf(First, First + Size) + 3 * sumOf(First, I) +
                                 5 * valueAt(First + 2) + 7 * valueAt(I ^ 1) +
                                 11 * valueAt(I ^ (Size - 1)) +
                                 13 * valueAt(I == First ? I + 1 : I - 1) + Any;
  });
}

bool groupAlgorithms(sycl::queue &Queue) {
  Shared<int> Values(Queue);
  Queue.parallel_for(Groups, [Data = Values.Data](sycl::nd_item<1> Item) {
    sycl::group<1> Group = Item.get_group();
    int &Own = Data[Item.get_global_id(0)];
    Own = sycl::inclusive_scan_over_group(Group, Own, sycl::plus<>()) +
          3 * sycl::reduce_over_group(Group, Own, sycl::bit_xor<>()) +
          5 * sycl::group_broadcast(Group, Own, 9);
  });
  Queue.wait();
  return holdsForAll([&](size_t I) {
    size_t First = I - I % GroupSize;
    int Bits = 0;
    for (size_t J = First; J < First + GroupSize; ++J)
      Bits ^= valueAt(J);
    return Values.Data[I] ==
           sumOf(First, I + 1) + 3 * Bits + 5 * valueAt(First + 9);
  });
}

bool reductions(sycl::queue &Queue) {
  Shared<int> Values(Queue);
  Shared<float> Sum(Queue);
  Shared<int> Extremes(Queue);
  const int *Data = Values.Data;
  Sum.Data[0] = Extremes.Data[0] = Extremes.Data[1] = 0;
  Queue.parallel_for(sycl::range(Count),
                     sycl::reduction(Sum.Data, sycl::plus<>()),
                     [=](size_t I, auto &Total) { Total += Data[I]; });
  Queue.parallel_for(Groups, sycl::reduction(Extremes.Data, sycl::minimum<>()),
                     sycl::reduction(Extremes.Data + 1, sycl::maximum<>()),
                     [=](sycl::nd_item<1> Item, auto &Least, auto &Most) {
                       Least.combine(Data[Item.get_global_id(0)]);
                       Most.combine(Data[Item.get_global_id(0)]);
                     });
  Queue.wait();
  auto [Least, Most] = std::minmax_element(Data, Data + Count);
  return Sum.Data[0] == sumOf(0, Count) && Extremes.Data[0] == *Least &&
         Extremes.Data[1] == *Most;
}

template <typename T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed,
                                sycl::memory_scope::device>;

bool atomics(sycl::queue &Queue) {
  Shared<int> Values(Queue);
  Shared<double> Sums(Queue);
  Sums.Data[0] = Sums.Data[1] = 0;
  Queue.parallel_for(Count, [Data = Values.Data, To = Sums.Data](size_t I) {
    Atomic<double>{To[0]} += Data[I];
    Atomic<double>(To[1]).fetch_max(Data[I]);
  });
  Queue.wait();
  return Sums.Data[0] == sumOf(0, Count) &&
         Sums.Data[1] == *std::max_element(Values.Data, Values.Data + Count);
}

bool math(sycl::queue &Queue) {
  Shared<float> Values(Queue);
  Queue.parallel_for(Count, [Data = Values.Data](size_t I) {
    float X = Data[I] / 100;
    sycl::float4 Parts(X, 1, 2, 3);
    std::complex<float> Turned = std::complex(X, 1.f) * std::complex(2.f, X);
    Data[I] = sycl::sin(X) + std::exp(-X * X) + sycl::length(Parts) +
              Turned.imag() + sycl::clamp(X, 0.f, 1.f);
  });
  Queue.wait();
  return holdsForAll([&](size_t I) {
    double X = valueAt(I) / 100.0;
    return std::abs(std::sin(X) + std::exp(-X * X) + std::sqrt(X * X + 14) +
                    X * X + 2 + std::clamp(X, 0.0, 1.0) - Values.Data[I]) <
           1e-4;
  });
}

bool specializationConstants(sycl::queue &Queue) {
  Shared<int> Values(Queue);
  for (int Value : {3, 5})
    Queue.submit([&, Data = Values.Data](sycl::handler &H) {
      H.set_specialization_constant<Factor>(Value);
      H.parallel_for(Count, [=](sycl::item<1> I, sycl::kernel_handler Kernel) {
        Data[I] *= Kernel.get_specialization_constant<Factor>();
      });
    });
  Queue.wait();
  return holdsForAll(
      [&](size_t I) { return Values.Data[I] == 15 * valueAt(I); });
}

} // namespace

int main() {
  sycl::queue Queue(sycl::cpu_selector_v, sycl::property::queue::in_order());
  std::puts(Queue.get_device()
                .get_platform()
                .get_info<sycl::info::platform::name>()
                .c_str());
  const std::pair<const char *, bool (*)(sycl::queue &)> Parts[] = {
      {"buffers", buffers},
      {"pointers", pointers},
      {"local memory", localMemory},
      {"hierarchy", hierarchy},
      {"sub-groups", subGroups},
      {"group algorithms", groupAlgorithms},
      {"reductions", reductions},
      {"atomics", atomics},
      {"math", math},
      {"specialization constants", specializationConstants}};
  int Failures = 0;
  for (auto [Name, Run] : Parts) {
    bool Right = Run(Queue);
    std::printf("%s: %s\n", Name, Right ? "right" : "WRONG");
    Failures += !Right;
  }
  return Failures;
}
