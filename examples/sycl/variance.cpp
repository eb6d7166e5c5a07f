// The mean and variance of evenly spaced numbers, in SYCL.

#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  constexpr size_t Count = 1 << 20;
  sycl::queue Queue(sycl::property::queue::in_order{});
  auto *Values = sycl::malloc_device<double>(Count, Queue);
  auto *Sums = sycl::malloc_shared<double>(2, Queue);
  Sums[0] = Sums[1] = 0;

  Queue.parallel_for(Count, [=](size_t I) { Values[I] = (I + 0.5) / Count; });
  Queue.parallel_for(sycl::range(Count), sycl::reduction(Sums, sycl::plus<>()),
                     sycl::reduction(Sums + 1, sycl::plus<>()),
                     [=](size_t I, auto &Sum, auto &Squares) {
                       Sum += Values[I];
                       Squares += Values[I] * Values[I];
                     });
  Queue.wait();

  double Mean = Sums[0] / Count, Variance = Sums[1] / Count - Mean * Mean;
  std::printf("%s: mean %.4f, variance %.4f\n",
              Queue.get_device().get_info<sycl::info::device::vendor>().c_str(),
              Mean, Variance);
  sycl::free(Values, Queue);
  sycl::free(Sums, Queue);
}
