weft_add_library(WeftIR Descriptor.cpp Kernel.cpp Markers.cpp Members.cpp Remarks.cpp Variant.cpp)
