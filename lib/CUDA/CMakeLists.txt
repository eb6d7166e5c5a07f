# CUDA's runtime API over libweftrt. Like that, it holds nothing of LLVM.

set(headers ${PROJECT_SOURCE_DIR}/include/weft/cuda)

add_library(weft-cudart STATIC
  Allocation.cpp Copies.cpp Device.cpp Errors.cpp Events.cpp Graphs.cpp
  Kernels.cpp Random.cpp Streams.cpp Subgrids.cpp)
target_include_directories(weft-cudart SYSTEM PRIVATE ${headers})
target_compile_options(weft-cudart PRIVATE -O2)
target_link_libraries(weft-cudart PRIVATE weftrt_static)
set_target_properties(weft-cudart PROPERTIES CXX_VISIBILITY_PRESET hidden)

# lib/weft/cuda has the shape of a CUDA toolkit, for makefiles that want the
# path of one. Its links are relative, so they hold once installed too.
set(toolkit ${PROJECT_BINARY_DIR}/lib/weft/cuda)
file(MAKE_DIRECTORY ${toolkit}/bin ${PROJECT_BINARY_DIR}/include/weft)
file(CREATE_LINK ${headers} ${PROJECT_BINARY_DIR}/include/weft/cuda SYMBOLIC)
file(CREATE_LINK ../../../../bin/weft-nvcc ${toolkit}/bin/nvcc SYMBOLIC)
file(CREATE_LINK ../../../include/weft/cuda ${toolkit}/include SYMBOLIC)
file(CREATE_LINK lib64 ${toolkit}/lib SYMBOLIC)
foreach(library libcudart.so libcudart_static.a libcudadevrt.a libcuda.so
                libcurand.so)
  file(CONFIGURE OUTPUT ${toolkit}/lib64/${library} CONTENT "\
/* A linker script */
GROUP(../../../libweft-cudart.a ../../../libweftrt.a -lstdc++ -lpthread -ldl -lm)
")
endforeach()

install(TARGETS weft-cudart ARCHIVE DESTINATION lib)
install(DIRECTORY ${toolkit} DESTINATION lib/weft)
install(DIRECTORY ${headers} DESTINATION include/weft)
