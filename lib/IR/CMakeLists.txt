weft_add_library(WeftIR Descriptor.cpp Kernel.cpp Markers.cpp Variant.cpp)
