add_executable(weft-nvcc Architectures.cpp CommandLine.cpp Main.cpp)
target_link_libraries(weft-nvcc PRIVATE WeftNVCC)
target_precompile_headers(weft-nvcc REUSE_FROM WeftPrecompiled)
# The precompiled header is valid only with the flags that it was made with.
set_target_properties(weft-nvcc PROPERTIES CXX_VISIBILITY_PRESET hidden
                      POSITION_INDEPENDENT_CODE OFF)
target_compile_options(weft-nvcc PRIVATE -fPIC)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
add_dependencies(weft-nvcc weft-cudart weft-cudart-shared weftrt_static)
install(TARGETS weft-nvcc RUNTIME DESTINATION bin)
