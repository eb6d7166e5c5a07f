weft_add_library(WeftCPUPrepare
  Arena.cpp
  Atomics.cpp
  CallFrames.cpp
  Interchange.cpp
  Results.cpp
  Simplify.cpp
  Specialize.cpp
  Tallies.cpp
  LINK WeftCPUPlan)
