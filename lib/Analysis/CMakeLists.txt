weft_add_library(WeftAnalysis
  Addresses.cpp
  CallTree.cpp
  Context.cpp
  Deciders.cpp
  Frontiers.cpp
  Guards.cpp
  KernelEffects.cpp
  LoopWalks.cpp
  Objects.cpp
  Partings.cpp
  Regions.cpp
  Shapes.cpp
  Strides.cpp
  Summary.cpp
  Variance.cpp
  Waiting.cpp
  LINK WeftTarget)
