weft_add_library(WeftCPUPlan
  Accesses.cpp
  Costs.cpp
  LoopOrder.cpp
  Remarks.cpp
  Schedule.cpp
  Windows.cpp
  LINK WeftWorkarounds)
