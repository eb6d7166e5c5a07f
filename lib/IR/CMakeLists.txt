weft_add_library(WeftIR Descriptor.cpp Kernel.cpp Markers.cpp Remarks.cpp Variant.cpp)
