add_executable(run-mapped RunMapped.cpp)
target_include_directories(run-mapped PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(run-mapped PRIVATE WeftDriver Weft::runtime)
target_precompile_headers(run-mapped REUSE_FROM WeftPrecompiled)
set_target_properties(run-mapped PROPERTIES CXX_VISIBILITY_PRESET hidden
                      POSITION_INDEPENDENT_CODE OFF)
target_compile_options(run-mapped PRIVATE -fPIC)
