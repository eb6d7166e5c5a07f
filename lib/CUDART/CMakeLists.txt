# CUDA's runtime API over libweftrt. Like that, it holds nothing of LLVM.

set(headers ${PROJECT_SOURCE_DIR}/include/weft/cuda)

add_library(weft-cudart-objects OBJECT
  Allocation.cpp ArrayCopies.cpp Arrays.cpp Blocks.cpp Calls.cpp Captures.cpp
  Cooperation.cpp Copies.cpp Device.cpp Discovery.cpp Errors.cpp Events.cpp
  Executables.cpp Forwarding.cpp Graphs.cpp Heap.cpp HostFunctions.cpp
  Kernels.cpp Markers.cpp Memory.cpp MemoryPools.cpp Modules.cpp Nodes.cpp
  OpenMP.cpp References.cpp StreamMemory.cpp Streams.cpp Subgrids.cpp
  Textures.cpp
  BLAS/Elementwise.cpp BLAS/Factors.cpp BLAS/Handles.cpp BLAS/Legacy.cpp
  BLAS/Level1.cpp BLAS/Level2.cpp BLAS/Level3.cpp BLAS/Products.cpp
  BLAS/Routines.cpp
  IPC/SharedEvent.cpp IPC/SharedFile.cpp IPC/SharedMemory.cpp
  Random/Generators.cpp Random/Sobol.cpp Random/Twisters.cpp)
set(directions ${CMAKE_CURRENT_SOURCE_DIR}/Random/JoeKuo.bin)
set_source_files_properties(Random/Sobol.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_JOE_KUO="${directions}" OBJECT_DEPENDS ${directions})
target_include_directories(weft-cudart-objects SYSTEM PRIVATE ${headers})
target_compile_options(weft-cudart-objects PRIVATE -O2)
target_link_libraries(weft-cudart-objects PRIVATE weftrt_static)
set_target_properties(weft-cudart-objects PROPERTIES
  CXX_VISIBILITY_PRESET hidden)

# Programs get the archive. Libraries get the shared one, so that they can be
# unloaded while the runtime stays.
add_library(weft-cudart STATIC $<TARGET_OBJECTS:weft-cudart-objects>)
add_library(weft-cudart-shared SHARED $<TARGET_OBJECTS:weft-cudart-objects>)
target_link_libraries(weft-cudart-shared PRIVATE weftrt_static)
set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/weft-cudart.map)
set_target_properties(weft-cudart-shared PROPERTIES OUTPUT_NAME weft-cudart
  VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${symbols})
target_link_options(weft-cudart-shared PRIVATE
  LINKER:--version-script=${symbols} LINKER:-z,nodelete)

# lib/weft/cuda has the shape of a CUDA toolkit, for makefiles that want the
# path of one. Its links are relative, so they hold once installed too.
set(toolkit ${PROJECT_BINARY_DIR}/lib/weft/cuda)
file(MAKE_DIRECTORY ${toolkit}/bin ${PROJECT_BINARY_DIR}/include/weft)
file(CREATE_LINK ${headers} ${PROJECT_BINARY_DIR}/include/weft/cuda SYMBOLIC)
file(CREATE_LINK ../../../../bin/weft-nvcc ${toolkit}/bin/nvcc SYMBOLIC)
file(CREATE_LINK ../../../include/weft/cuda ${toolkit}/include SYMBOLIC)
file(CREATE_LINK lib64 ${toolkit}/lib SYMBOLIC)
foreach(library libcudart.so libcudart_static.a libcudadevrt.a libcuda.so
                libcublas.so libcurand.so)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/${library} CONTENT "\
/* A linker script */
GROUP(../../../libweft-cudart.a ../../../libweftrt.a -lstdc++ -lpthread -ldl -lm)
")
endforeach()

install(TARGETS weft-cudart weft-cudart-shared
        ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
install(FILES Random/JoeKuo.txt DESTINATION share/doc/weft)
install(DIRECTORY ${toolkit} DESTINATION lib/weft)
install(DIRECTORY ${headers} DESTINATION include/weft)
