weft_add_library(WeftTarget
  CPU.cpp
  CPUOptions.cpp
  CoreCosts.cpp
  GPU.cpp
  Optimizer.cpp
  PTXOptions.cpp
  LINK WeftIR)
