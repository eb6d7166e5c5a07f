weft_add_library(WeftWorkarounds
  BackendFaults.cpp
  InlinePTX.cpp
  MixedPointers.cpp
  NarrowStores.cpp
  OrderedUpdates.cpp
  Workarounds.cpp
  WrappingIndices.cpp
  LINK WeftTransforms)
