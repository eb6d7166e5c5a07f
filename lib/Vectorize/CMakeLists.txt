weft_add_library(WeftVectorize
  Collectives.cpp
  Interleave.cpp
  Memory.cpp
  Replicate.cpp
  StepBuilder.cpp
  Vectorize.cpp
  Widen.cpp
  LINK WeftAnalysis)
