# libweftrt, static and shared, from one set of objects.

find_package(Threads REQUIRED)

add_library(weftrt_objects OBJECT
  Buffer.cpp
  Chain.cpp
  Device.cpp
  Error.cpp
  Event.cpp
  Geometry.cpp
  Graph.cpp
  Images.cpp
  Launch.cpp
  Occupancy.cpp
  Queue.cpp
  Schedule.cpp
  Sync.cpp
  Transfer.cpp
  check/Checker.cpp
  check/Faults.cpp
  check/Races.cpp
  cpu/BoxJob.cpp
  cpu/ControlGroups.cpp
  cpu/CoreSet.cpp
  cpu/Cores.cpp
  cpu/CpuDevice.cpp
  cpu/Features.cpp
  cpu/GraphJob.cpp
  cpu/SpareThreads.cpp
  cpu/Host.cpp
  cpu/Execution.cpp
  cpu/Memory.cpp
  cpu/Pool.cpp
  cpu/Pools.cpp
  cpu/Threads.cpp
  overlap/Cuts.cpp
  overlap/Footprint.cpp
  overlap/Fusion.cpp
  overlap/Hazards.cpp
  overlap/Interval.cpp
  overlap/Pipeline.cpp
  overlap/Plans.cpp
  overlap/Settings.cpp
  overlap/SharedPages.cpp
  overlap/SlabGraph.cpp
  overlap/Slabs.cpp
  overlap/Sweeps.cpp
  overlap/TransferKernels.cpp
  overlap/Window.cpp)
target_include_directories(weftrt_objects
  PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(Device.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
set_target_properties(weftrt_objects PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Programs carry the runtime, so it is optimized for size, whatever the build
# type. The exceptions are what every launch, slab or checked access runs.
target_compile_options(weftrt_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>
                       -ffunction-sections -fdata-sections)
set_source_files_properties(
  Event.cpp Geometry.cpp Launch.cpp Queue.cpp Sync.cpp check/Checker.cpp
  check/Races.cpp cpu/BoxJob.cpp cpu/Cores.cpp cpu/CpuDevice.cpp
  cpu/Execution.cpp cpu/GraphJob.cpp cpu/Memory.cpp cpu/Pool.cpp
  overlap/Footprint.cpp overlap/Fusion.cpp overlap/Interval.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)
# These run once for a process, a kernel or a report.
set_source_files_properties(
  check/Faults.cpp cpu/ControlGroups.cpp cpu/Features.cpp cuda/Driver.cpp
  cuda/Module.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Oz>)

add_subdirectory(cuda)

add_library(weftrt SHARED $<TARGET_OBJECTS:weftrt_objects>)
add_library(weftrt_static STATIC $<TARGET_OBJECTS:weftrt_objects>)
add_library(Weft::runtime ALIAS weftrt_static)
add_library(Weft::runtime_shared ALIAS weftrt)
foreach(library weftrt weftrt_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PUBLIC m
                        PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
# A project with no C++ of its own would not link the C++ library.
target_link_libraries(weftrt_static INTERFACE $<$<LINK_LANGUAGE:C>:stdc++>)
set_target_properties(weftrt_static PROPERTIES
  OUTPUT_NAME weftrt EXPORT_NAME runtime)

set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/weftrt.map)
set_target_properties(weftrt PROPERTIES EXPORT_NAME runtime_shared
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${symbols})
# Its threads never end, so it must never be unloaded.
target_link_options(weftrt PRIVATE LINKER:--version-script=${symbols}
                    LINKER:-z,nodelete LINKER:--gc-sections)
