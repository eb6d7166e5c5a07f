weft_add_library(WeftTarget
  CPU.cpp
  CPUOptions.cpp
  GPU.cpp
  Optimizer.cpp
  PTXOptions.cpp
  LINK WeftIR)
