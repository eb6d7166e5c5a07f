weft_add_library(WeftWorkarounds
  ExtendedBits.cpp
  InlinePTX.cpp
  LaneIndices.cpp
  LongBlocks.cpp
  MixedPointers.cpp
  NarrowStores.cpp
  NarrowWraps.cpp
  NarrowedLoads.cpp
  OrderedUpdates.cpp
  PointerVectors.cpp
  SingleLaneStores.cpp
  SunkMaskedLoads.cpp
  TypedIndices.cpp
  UndefinedPhis.cpp
  VectorPadding.cpp
  WrappingIndices.cpp
  LINK WeftTransforms)
