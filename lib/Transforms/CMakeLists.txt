weft_add_library(WeftTransforms
  AliasScopes.cpp
  AssumeLaunch.cpp
  Building.cpp
  Canonicalize.cpp
  Pieces.cpp
  Reducible.cpp
  Retype.cpp
  Slots.cpp
  Switches.cpp
  Unroll.cpp
  LINK WeftAnalysis)
