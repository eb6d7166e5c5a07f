weft_add_library(WeftCPUPrepare
  Alignment.cpp
  Arena.cpp
  Atomics.cpp
  CallFrames.cpp
  Footprints.cpp
  Interchange.cpp
  Results.cpp
  Scalarize.cpp
  Specialize.cpp
  Tallies.cpp
  LINK WeftCPUPlan)
