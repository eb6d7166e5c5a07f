weft_add_library(WeftTransforms
  AliasScopes.cpp
  AssumeLaunch.cpp
  Building.cpp
  Canonicalize.cpp
  Demote.cpp
  GlobalIds.cpp
  NarrowPhis.cpp
  NarrowShifts.cpp
  Pieces.cpp
  Reducible.cpp
  Retype.cpp
  Switches.cpp
  Unroll.cpp
  Unrotate.cpp
  LINK WeftAnalysis)
