weft_add_library(WeftCheck
  Bounds.cpp
  Check.cpp
  CheckerCalls.cpp
  Claims.cpp
  Images.cpp
  LINK WeftAnalysis)
