weft_add_library(WeftCPUVectorize
  Collectives.cpp
  Divide.cpp
  Interleave.cpp
  Memory.cpp
  MemoryOrder.cpp
  Multiply.cpp
  Permute.cpp
  Replicate.cpp
  Scattered.cpp
  StepBuilder.cpp
  Vectorize.cpp
  Widen.cpp
  Windows.cpp
  LINK WeftCPUSplit)
