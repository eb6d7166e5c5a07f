set(runner ${PROJECT_SOURCE_DIR}/tools/fuzz/runner)

add_library(WeftFuzzRunner OBJECT
  ${runner}/Images.cpp ${runner}/Memory.cpp
  ${runner}/Oracle.cpp ${runner}/Runner.cpp)
target_link_libraries(WeftFuzzRunner PUBLIC Weft::runtime)
target_compile_options(WeftFuzzRunner PRIVATE -O2)
# The oracle's kernels call back into the program.
target_link_options(WeftFuzzRunner INTERFACE
  LINKER:--export-dynamic-symbol=oracle_*)

add_executable(weft-fuzz-run ${runner}/CPUSubject.cpp ${runner}/MappedSubject.cpp)
target_include_directories(weft-fuzz-run PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(weft-fuzz-run PRIVATE WeftFuzzRunner WeftDriver)
target_precompile_headers(weft-fuzz-run REUSE_FROM WeftPrecompiled)
# These match the precompiled header's settings.
target_compile_options(weft-fuzz-run PRIVATE -fPIC)
set_target_properties(weft-fuzz-run PROPERTIES CXX_VISIBILITY_PRESET hidden
                      POSITION_INDEPENDENT_CODE OFF)

add_executable(weft-fuzz-gpu ${runner}/GPUSubject.cpp)
target_link_libraries(weft-fuzz-gpu PRIVATE WeftFuzzRunner Weft::compiler)
