weft_add_library(WeftAnalysis
  Accesses.cpp
  Addresses.cpp
  Context.cpp
  Costs.cpp
  Frontiers.cpp
  Guards.cpp
  LoopOrder.cpp
  LoopWalks.cpp
  Objects.cpp
  Regions.cpp
  Schedule.cpp
  Shapes.cpp
  Strides.cpp
  Summary.cpp
  Waiting.cpp
  Windows.cpp
  LINK WeftIR)
