weft_add_library(WeftData Arguments.cpp Array.cpp LaunchHeader.cpp Npy.cpp)
