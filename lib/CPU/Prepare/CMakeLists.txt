weft_add_library(WeftCPUPrepare
  Alignment.cpp
  Arena.cpp
  Atomics.cpp
  CallFrames.cpp
  Footprints.cpp
  Interchange.cpp
  Recurrences.cpp
  ReductionTable.cpp
  Reductions.cpp
  Results.cpp
  Rounding.cpp
  Scalarize.cpp
  Specialize.cpp
  UpdateKind.cpp
  Variants.cpp
  LINK WeftCPUPlan)
