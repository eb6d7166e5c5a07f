weft_add_library(WeftPTX
  Accesses.cpp AssumeLaunch.cpp Attendance.cpp BackendFaults.cpp Jam.cpp LaneMasks.cpp
  Launcher.cpp LowerToNVVM.cpp MapWork.cpp Math.cpp Memory.cpp Options.cpp
  Plan.cpp Printf.cpp Remarks.cpp ShareAddresses.cpp Slots.cpp Spread.cpp SubGroups.cpp Target.cpp
  UnrollHints.cpp Variance.cpp VirtualRange.cpp
  LINK WeftAnalysis)
