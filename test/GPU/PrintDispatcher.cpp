// Prints the kernel that would run a fused schedule of the named tasks.

#include "cuda/Dispatcher.h"

#include <cstdio>

int main(int Argc, char **Argv) {
  std::vector<weft_gpu_code> Codes;
  for (const char *Name : std::span(Argv + 1, Argv + Argc))
    Codes.push_back({.ptx = "", .entry = Name});
  std::vector<const weft_gpu_code *> Tasks;
  for (const weft_gpu_code &Code : Codes)
    Tasks.push_back(&Code);
  std::fputs(weft::rt::cuda::writeDispatcher(Tasks).back().c_str(), stdout);
}
