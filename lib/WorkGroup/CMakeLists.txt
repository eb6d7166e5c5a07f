weft_add_library(WeftWorkGroup
  AliasScopes.cpp
  Arena.cpp
  Barriers.cpp
  Bounds.cpp
  Building.cpp
  CleanUp.cpp
  Debugging.cpp Entry.cpp
  FloatingPoint.cpp
  FullMasks.cpp
  Inductions.cpp
  ItemLoops.cpp
  Optimizer.cpp
  Options.cpp
  Outline.cpp
  PrivateMemory.cpp
  Reducible.cpp
  Remarks.cpp
  Simplify.cpp
  Specialize.cpp
  Split.cpp
  Stages.cpp
  Target.cpp
  Unroll.cpp
  Workarounds.cpp
  Wrap.cpp
  LINK WeftVectorize)
