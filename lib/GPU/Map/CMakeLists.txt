weft_add_library(WeftGPUMap
  Accesses.cpp
  Attendance.cpp
  Jam.cpp
  Launcher.cpp
  MapWork.cpp
  MemberMasks.cpp
  Plan.cpp
  Remarks.cpp
  Rounding.cpp
  ShareAddresses.cpp
  Spread.cpp
  Unroll.cpp
  VirtualRange.cpp
  LINK WeftCPUPrepare)
