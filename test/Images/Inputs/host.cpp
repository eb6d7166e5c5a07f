// Launches an object's kernels, which take any format, in C and in C++.

#include "kernels.h"
#include "weft/weft.hpp"

#include <cstdio>

int main() {
  weft::Device CPU;
  weft::Queue Queue(CPU);
  // Two rows of two pixels, with one to spare after each.
  std::vector<uint16_t> Grey = {0, 65535, 9, 13107, 26214, 9};
  std::vector<uint8_t> Colors(16);
  std::vector<float> Samples(3);
  weft::Image In({CPU, Grey}, WEFT_ORDER_INTENSITY, WEFT_CHANNEL_UNORM16,
                 {2, 2}, 6);
  weft::Image Out({CPU, Colors}, WEFT_ORDER_RGBA, WEFT_CHANNEL_UNORM8, {2, 2});

  weft::check(launch_copy(Queue.get(), weft::Range(weft::Index(2, 2)), &In,
                          &Out, nullptr, nullptr));
  Queue.launch({weft_kernel_between, weft::Range(3), In,
                uint32_t(WEFT_SAMPLER_LINEAR | WEFT_SAMPLER_EDGE),
                weft::Buffer(CPU, Samples)});
  Queue.finish();
  std::printf("%d %d %d %d; %g %g %g\n", Colors[0], Colors[5], Colors[10],
              Colors[15], Samples[0], Samples[1], Samples[2]);

  In.size[1] = 3;
  if (launch_copy(Queue.get(), weft::Range(1), &In, &Out, nullptr, nullptr))
    std::puts(weft_last_error());
}
