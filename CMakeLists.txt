cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A compiler and runtime for work-item kernels")

option(WEFT_BUILD_COMPILER "Build all that needs LLVM, not just the runtime" ON)
option(WEFT_BUILD_MLIR "Build the MLIR plugin, if MLIR is installed" ON)
option(WEFT_BUILD_TESTS "Build the tests and examples"
       ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(WeftSettings)

add_subdirectory(runtime)
if(WEFT_BUILD_COMPILER)
  include(WeftLLVM)
  add_subdirectory(lib)
  add_subdirectory(tools/weft)
  add_subdirectory(tools/weft-nvcc)
  include(WeftKernels)
endif()
if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
  if(WEFT_BUILD_COMPILER)
    add_subdirectory(examples)
  endif()
endif()
include(WeftPackage)
