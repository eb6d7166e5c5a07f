# What the back end works out on the host, and what needs a GPU.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)
weft_add_unit_test(gpu-host-tests
  Unit/Claims.cpp Unit/Forms.cpp Unit/Grid.cpp Unit/Printing.cpp
  ${PROJECT_SOURCE_DIR}/lib/GPU/NVVM/Library/Print.c
  LINK Weft::runtime Weft::compiler)
weft_add_unit_test(gpu-device-tests
  Unit/Batches.cpp Unit/Commands.cpp Unit/Instructions.cpp Unit/Kernels.cpp
  Unit/MemoryOrder.cpp Unit/Occupancy.cpp Unit/OwnCuda.cpp Unit/Schedules.cpp
  LINK Weft::runtime Weft::compiler)

# The back end finds the mock under the driver's name, as it is loaded already.
add_library(mock-driver SHARED Unit/MockDriver.cpp)
set_target_properties(mock-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/MockDriver)
target_include_directories(mock-driver PRIVATE ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/runtime)
weft_add_unit_test(gpu-mock-tests Unit/DriverCalls.cpp
  LINK Weft::runtime Weft::compiler mock-driver)
# Otherwise a real driver on LD_LIBRARY_PATH would come first.
target_link_options(gpu-mock-tests PRIVATE LINKER:--disable-new-dtags)

add_executable(print-dispatcher PrintDispatcher.cpp)
target_link_libraries(print-dispatcher PRIVATE Weft::runtime)
foreach(program gpu-host-tests gpu-device-tests print-dispatcher)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
endforeach()
