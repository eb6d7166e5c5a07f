weft_add_library(WeftAnalysis
  Accesses.cpp
  Addresses.cpp
  Context.cpp
  Frontiers.cpp
  Guards.cpp
  Objects.cpp
  Regions.cpp
  Schedule.cpp
  Shapes.cpp
  Strides.cpp
  Summary.cpp
  Waiting.cpp
  LINK WeftIR)
