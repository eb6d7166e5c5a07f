weft_add_library(WeftCPULate
  Distribute.cpp
  Extremes.cpp
  FloatingPoint.cpp
  FlushMode.cpp
  FlushingSums.cpp
  Gathers.cpp
  IdleUpdates.cpp
  Indices.cpp
  LargeFunctions.cpp
  MaskedAccess.cpp
  MaskedAccesses.cpp
  Prefetches.cpp
  Shuffles.cpp
  WideJoins.cpp
  WideMasks.cpp
  WildAccesses.cpp
  LINK WeftCPUEntry)
