weft_add_library(WeftCache
  DiskCache.cpp
  Envelope.cpp
  LINK ${CMAKE_DL_LIBS})
# The disk cache tells builds of Weft apart by this id.
target_link_options(WeftCache INTERFACE LINKER:--build-id)
