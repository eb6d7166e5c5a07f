weft_add_library(WeftCPUPlan
  Accesses.cpp
  Costs.cpp
  LanePatterns.cpp
  LoopOrder.cpp
  Remarks.cpp
  Schedule.cpp
  Windows.cpp
  LINK WeftWorkarounds)
