# What the back end works out on the host, and what needs a GPU.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)
weft_add_unit_test(gpu-host-tests
  Unit/Claims.cpp Unit/Forms.cpp Unit/Grid.cpp
  LINK Weft::runtime Weft::compiler)
weft_add_unit_test(gpu-device-tests
  Unit/Commands.cpp Unit/Kernels.cpp Unit/Occupancy.cpp Unit/Schedules.cpp
  LINK Weft::runtime Weft::compiler)
add_executable(print-dispatcher PrintDispatcher.cpp)
target_link_libraries(print-dispatcher PRIVATE Weft::runtime)
foreach(program gpu-host-tests gpu-device-tests print-dispatcher)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
endforeach()
