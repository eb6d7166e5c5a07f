weft_add_library(WeftCPULoops
  Bounds.cpp
  CutIds.cpp
  ItemForm.cpp
  ItemLoops.cpp
  OwnLoops.cpp
  Planning.cpp
  Turns.cpp
  Wrap.cpp
  LINK WeftCPUVectorize)
