#include "k.h"
#include "weft/weft.hpp"

#include <cstdio>

int main() {
  std::vector<uint32_t> Out(8);
  weft::Launch Stamp(weft_kernel_stamp, {8, 2}, weft::Buffer({}, Out));
  auto Print = [&](const weft::Event &Done) {
    Done.wait();
    for (uint32_t Value : Out)
      printf("%u ", Value);
    puts("");
  };
  Print(weft::Queue().launch(Stamp));

  weft::Schedule Schedule;
  weft::WorkerGrid Grid = Schedule.addGrid(Stamp);
  const uint32_t Long[] = {1, 20, 300, 4000}, Short = 9;
  Grid.addWorkset(Long, sizeof(Long)).addSubgrid(0, 1);
  Grid.addWorkset(&Short, sizeof(Short)).addSubgrid(3, 4);
  Print(weft::Queue().launch(Schedule.instantiate()));
}
