add_executable(weft
  Candidates.cpp
  Compile.cpp
  Devices.cpp
  Explain.cpp
  GPUOptions.cpp
  ImageOptions.cpp
  KernelRun.cpp
  Main.cpp
  OutputFiles.cpp
  Plan.cpp
  RangeOptions.cpp
  Run.cpp
  SourceOptions.cpp
  TargetOptions.cpp)
add_executable(Weft::weft ALIAS weft)
target_link_libraries(weft PRIVATE WeftData WeftDriver WeftReport Weft::runtime)
target_precompile_headers(weft REUSE_FROM WeftPrecompiled)
# The precompiled header is valid only with the flags that it was made with.
set_target_properties(weft PROPERTIES CXX_VISIBILITY_PRESET hidden
                      POSITION_INDEPENDENT_CODE OFF)
target_compile_options(weft PRIVATE -fPIC)
