# The runtime again under each sanitizer, as weftrt_address and weftrt_thread.
get_target_property(sources weftrt_objects SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/runtime/ REGEX "^[^/]")
# The check of function types reads the bytes before a kernel, and there may be
# none before one that the JIT has loaded.
set(flags_address -fsanitize=address,undefined -fno-sanitize=function
                  -fno-sanitize-recover=all)
set(flags_thread -fsanitize=thread)
foreach(sanitizer address thread)
  set(library weftrt_${sanitizer})
  add_library(${library} STATIC ${sources})
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/include
                             PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
  target_compile_definitions(${library} PRIVATE WEFT_VERSION="sanitized")
  # Optimizing would triple the time to build, and could hide a fault.
  target_compile_options(${library} PUBLIC -O0 ${flags_${sanitizer}})
  target_link_options(${library} PUBLIC ${flags_${sanitizer}})
  set_target_properties(${library} PROPERTIES
                        ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

function(weft_add_runtime_tests name library)
  weft_add_unit_test(${name}
    Unit/BufferTest.cpp
    Unit/FaultTest.cpp
    Unit/HostTest.cpp
    Unit/IntervalTest.cpp
    Unit/LaunchTest.cpp
    Unit/OverlapTest.cpp
    Unit/PoolTest.cpp
    Unit/QueueTest.cpp
    Unit/ScheduleTest.cpp
    Unit/SweepTest.cpp
    LINK ${library})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
  # Without LLVM there is no lit.
  if(NOT WEFT_BUILD_COMPILER)
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

weft_add_runtime_tests(RuntimeTests weftrt_static)
weft_add_runtime_tests(RuntimeTests-address weftrt_address)
weft_add_runtime_tests(RuntimeTests-thread weftrt_thread)
