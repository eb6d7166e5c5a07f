# libFuzzer targets for the formats that Weft parses itself. Each compiles its
# reader again, with instrumentation.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

add_library(WeftFuzzedReaders STATIC
  ../../lib/Data/Array.cpp
  ../../lib/Data/Npy.cpp
  ../../lib/Frontend/BuildOptions.cpp
  ../../lib/Cache/Envelope.cpp
  ../../lib/Driver/ProgramBinary.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(WeftFuzzedReaders PUBLIC ${sanitizers} -O1)
target_link_options(WeftFuzzedReaders PUBLIC ${sanitizers})
target_link_libraries(WeftFuzzedReaders PUBLIC WeftPipelines)
set_target_properties(WeftFuzzedReaders PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(reader BuildOptions Npy ProgramBinary)
  add_executable(Fuzz${reader} Fuzz${reader}.cpp)
  target_link_libraries(Fuzz${reader} PRIVATE WeftFuzzedReaders)
endforeach()

# As one file, the reader of SPIR-V compiles in a fraction of the time.
get_target_property(sources WeftSPIRV SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/lib/SPIRV/)
add_library(WeftFuzzedSPIRV OBJECT ${sources})
target_compile_options(WeftFuzzedSPIRV PUBLIC ${sanitizers} -O0)
target_link_options(WeftFuzzedSPIRV PUBLIC ${sanitizers})
target_link_libraries(WeftFuzzedSPIRV PUBLIC WeftLLVM WeftSPIRVTools)
set_target_properties(WeftFuzzedSPIRV PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_executable(FuzzSPIRV FuzzSPIRV.cpp)
target_link_libraries(FuzzSPIRV PRIVATE WeftFuzzedSPIRV WeftCodegen)
