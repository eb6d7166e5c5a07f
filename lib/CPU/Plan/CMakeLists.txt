weft_add_library(WeftCPUPlan
  Accesses.cpp
  Candidates.cpp
  Costs.cpp
  KernelPlan.cpp
  LanePatterns.cpp
  LoopOrder.cpp
  Operations.cpp
  RegionPlan.cpp
  Remarks.cpp
  Strategies.cpp
  Windows.cpp
  LINK WeftWorkarounds)
