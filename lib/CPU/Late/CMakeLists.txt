weft_add_library(WeftCPULate
  CleanUp.cpp
  Distribute.cpp
  FloatingPoint.cpp
  Gathers.cpp
  LargeFunctions.cpp
  MaskedAccess.cpp
  MaskedAccesses.cpp
  WideMasks.cpp
  LINK WeftCPUEntry)
