weft_add_library(WeftIR Descriptor.cpp Images.cpp Kernel.cpp LaunchKnowledge.cpp Markers.cpp Members.cpp PlanChoices.cpp Remarks.cpp Variant.cpp Verifier.cpp)
