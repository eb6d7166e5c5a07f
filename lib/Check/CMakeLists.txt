weft_add_library(WeftCheck Bounds.cpp Check.cpp CheckerCalls.cpp Images.cpp LINK WeftIR)
