weft_add_library(WeftCPUPrepare
  Alignment.cpp
  Arena.cpp
  Atomics.cpp
  CallFrames.cpp
  Footprints.cpp
  Interchange.cpp
  Reductions.cpp
  Results.cpp
  Scalarize.cpp
  Specialize.cpp
  Variants.cpp
  LINK WeftCPUPlan)
