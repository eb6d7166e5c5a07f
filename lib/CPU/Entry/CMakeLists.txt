weft_add_library(WeftCPUEntry
  Debugging.cpp
  Dispatch.cpp
  Entry.cpp
  Fields.cpp
  LINK WeftCPULoops)
