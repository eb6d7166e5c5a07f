# Read by find_package(Weft). It gives Weft::runtime, and if the compiler is
# installed, Weft::compiler, Weft::weft and weft_add_kernels().

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/WeftTargets.cmake")
if(TARGET Weft::weft)
  include("${CMAKE_CURRENT_LIST_DIR}/WeftKernels.cmake")
endif()
