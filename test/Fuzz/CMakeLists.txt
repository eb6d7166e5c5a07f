set(runner ${PROJECT_SOURCE_DIR}/tools/fuzz/runner)
add_executable(weft-fuzz-run
  ${runner}/Memory.cpp ${runner}/Oracle.cpp ${runner}/Runner.cpp)
target_link_libraries(weft-fuzz-run PRIVATE weftrt Weft::compiler ${CMAKE_DL_LIBS})
# The oracle's kernels call back into the program.
set_target_properties(weft-fuzz-run PROPERTIES ENABLE_EXPORTS ON)
