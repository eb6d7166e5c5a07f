# lit is the one test runner. It also runs the GoogleTest programs, which
# weft_add_unit_test builds into test/bin/.

set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
find_package(GTest REQUIRED)

# weft_add_unit_test(<name> <sources>... [LINK <libraries>...])
function(weft_add_unit_test name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${ARG_LINK})
endfunction()

if(NOT WEFT_BUILD_COMPILER)
  add_subdirectory(Runtime)
  return()
endif()

weft_add_subdirectories()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

set(WEFT_LIT /usr/bin/python3 ${LLVM_TOOLS_BINARY_DIR}/lit
    CACHE STRING "The command that runs lit")
add_custom_target(check COMMAND ${WEFT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
                  COMMENT "Running the tests" USES_TERMINAL VERBATIM)
add_test(NAME lit COMMAND ${WEFT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
