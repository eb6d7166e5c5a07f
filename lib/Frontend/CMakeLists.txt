file(READ ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c-base.h
     opencl_base)
file(CONFIGURE OUTPUT OpenCLBase.inc @ONLY CONTENT
     "R\"header(#pragma clang system_header\n#line 1\n@opencl_base@)header\"\n")

weft_add_library(WeftFrontend
  BuildOptions.cpp
  CUDAFrontend.cpp
  CUDARepairs.cpp
  CUDARewrites.cpp
  Diagnostics.cpp
  Frontend.cpp
  IncludedFiles.cpp
  RawTokens.cpp
  ReadIR.cpp
  SourceLimits.cpp
  SPIRVFrontend.cpp
  LINK WeftCache WeftClang WeftPipelines WeftSPIRV)
target_include_directories(WeftFrontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(CUDAFrontend.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang")
