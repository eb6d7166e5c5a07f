find_library(WEFT_OPENCL_LOADER OpenCL REQUIRED)

add_library(OpenCLTestCases OBJECT
  API/ChainTest.cpp
  API/CoherenceTest.cpp
  API/EventTest.cpp
  API/ExhaustionTest.cpp
  API/ExitTest.cpp
  API/ForkTest.cpp
  API/GpuTest.cpp
  API/ImageTest.cpp
  API/KernelTest.cpp
  API/LoadTest.cpp
  API/MemoryTest.cpp
  API/PlatformTest.cpp
  API/ProgramTest.cpp
  API/SPIRVTest.cpp
  API/USMTest.cpp)
target_link_libraries(OpenCLTestCases PUBLIC
                      WeftOpenCLHeaders GTest::gtest ${WEFT_OPENCL_LOADER}
                      WeftSPIRVTools)
target_compile_options(OpenCLTestCases PRIVATE -O0)
set_target_properties(OpenCLTestCases PROPERTIES UNITY_BUILD ON)

weft_add_unit_test(OpenCLTests LINK OpenCLTestCases)
add_dependencies(OpenCLTests WeftOpenCL)

# The driver again under each sanitizer, with mock GPUs, and the same tests
# linked to that sanitizer's library.
get_target_property(sources WeftOpenCL SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/lib/ICD/)
set_source_files_properties(API/MockGpu.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
foreach(sanitizer address thread)
  set(driver weft-opencl-${sanitizer})
  add_library(${driver} MODULE ${sources} API/MockGpu.cpp)
  target_include_directories(${driver} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
  target_link_libraries(${driver} PRIVATE WeftOpenCLHeaders weftrt_${sanitizer})
  target_link_options(${driver} PRIVATE
                      $<TARGET_PROPERTY:WeftOpenCL,LINK_OPTIONS>)
  target_compile_definitions(${driver} PRIVATE
                             WEFT_COMPILER_FILE="../../lib/libweft-compiler.so")
  set_target_properties(${driver} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  weft_add_unit_test(OpenCLTests-${sanitizer}
                     LINK OpenCLTestCases weftrt_${sanitizer})
  add_dependencies(OpenCLTests-${sanitizer} ${driver})
endforeach()
