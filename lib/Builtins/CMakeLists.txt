weft_add_library(WeftBuiltins Builtins.cpp LINK WeftIR)
