set(runner CPUSubject.cpp GPUSubject.cpp MappedSubject.cpp Memory.cpp Oracle.cpp
           Runner.cpp)
list(TRANSFORM runner PREPEND ${PROJECT_SOURCE_DIR}/tools/fuzz/runner/)
add_executable(weft-fuzz-run ${runner})
target_include_directories(weft-fuzz-run PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(weft-fuzz-run PRIVATE WeftDriver Weft::runtime)
target_precompile_headers(weft-fuzz-run REUSE_FROM WeftPrecompiled)
# The oracle's kernels call back into the program.
target_link_options(weft-fuzz-run PRIVATE
  LINKER:--export-dynamic-symbol=oracle_*)
# These match the precompiled header's settings.
target_compile_options(weft-fuzz-run PRIVATE -fPIC)
set_target_properties(weft-fuzz-run PROPERTIES CXX_VISIBILITY_PRESET hidden
                      POSITION_INDEPENDENT_CODE OFF)
# It has to undefine a macro before any header is read.
set_source_files_properties(${PROJECT_SOURCE_DIR}/tools/fuzz/runner/Oracle.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
