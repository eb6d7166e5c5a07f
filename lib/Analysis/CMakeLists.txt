weft_add_library(WeftAnalysis
  Accesses.cpp
  Frontiers.cpp
  Objects.cpp
  Shapes.cpp
  Strides.cpp
  Summary.cpp
  Waiting.cpp
  LINK WeftIR)
