weft_add_library(WeftCPULoops
  Bounds.cpp
  CutIds.cpp
  CutIndex.cpp
  Hoister.cpp
  ItemForm.cpp
  ItemLoops.cpp
  OwnLoops.cpp
  Planning.cpp
  RareUpdates.cpp
  Yielding.cpp
  Wrap.cpp
  LINK WeftCPUVectorize)
