weft_add_library(WeftData Arguments.cpp Array.cpp Images.cpp LaunchHeader.cpp Npy.cpp)
