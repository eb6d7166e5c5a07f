weft_add_library(WeftVectorize
  Collectives.cpp
  Divide.cpp
  Interleave.cpp
  Memory.cpp
  MemoryOrder.cpp
  Permute.cpp
  Replicate.cpp
  Scattered.cpp
  StepBuilder.cpp
  Vectorize.cpp
  Widen.cpp
  Windows.cpp
  LINK WeftAnalysis)
