weft_add_library(WeftReport Advice.cpp Explanation.cpp Listing.cpp)
