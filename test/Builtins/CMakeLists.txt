find_library(WEFT_OPENCL_LOADER OpenCL REQUIRED)

add_executable(weft-math-accuracy MathAccuracy.cpp MathCases.cpp)
target_link_libraries(weft-math-accuracy PRIVATE WeftOpenCLHeaders
                      ${WEFT_OPENCL_LOADER})
add_dependencies(weft-math-accuracy WeftOpenCL)
