# An ordinary OpenCL program: it links the loader and nothing of Weft.
find_package(OpenCL REQUIRED)
add_executable(histogram histogram.cpp)
target_link_libraries(histogram PRIVATE OpenCL::OpenCL)
