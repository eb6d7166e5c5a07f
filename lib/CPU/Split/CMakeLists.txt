weft_add_library(WeftCPUSplit
  Barriers.cpp
  Broadcasts.cpp
  Independence.cpp
  Inductions.cpp
  ItemVariables.cpp
  LaneCases.cpp
  LockStep.cpp
  Outline.cpp
  PartingTests.cpp
  PrivateMemory.cpp
  Split.cpp
  StateMachine.cpp
  LINK WeftCPUPrepare)
