find_library(WEFT_OPENCL_LOADER OpenCL REQUIRED)

weft_add_unit_test(OpenCLTests
  API/EventTest.cpp
  API/KernelTest.cpp
  API/LoadTest.cpp
  API/MemoryTest.cpp
  API/PlatformTest.cpp
  API/ProgramTest.cpp
  LINK WeftOpenCLHeaders ${WEFT_OPENCL_LOADER})
add_dependencies(OpenCLTests WeftOpenCL)
