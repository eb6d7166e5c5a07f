weft_add_library(WeftCPUEntry
  Debugging.cpp
  Entry.cpp
  LINK WeftCPULoops)
