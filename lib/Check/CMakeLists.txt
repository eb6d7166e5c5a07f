weft_add_library(WeftCheck Bounds.cpp Check.cpp CheckerCalls.cpp LINK WeftIR)
