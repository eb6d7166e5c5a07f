# The OpenCL driver. It links the runtime but not LLVM, which it gets by opening
# the compiler at the first build.

find_path(WEFT_OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)
add_library(WeftOpenCLHeaders INTERFACE)
target_include_directories(WeftOpenCLHeaders SYSTEM INTERFACE
                           ${WEFT_OPENCL_INCLUDE_DIR})
target_compile_definitions(WeftOpenCLHeaders INTERFACE
  CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS
  CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)

add_library(WeftOpenCL MODULE
  Backlog.cpp
  Box.cpp
  Build.cpp
  Coherence.cpp
  Command.cpp
  Compiler.cpp
  Context.cpp
  Device.cpp
  DeviceInfo.cpp
  Dispatch.cpp
  Event.cpp
  FillColor.cpp
  Image.cpp
  ImageTransfer.cpp
  Kernel.cpp
  KernelInfo.cpp
  Launch.cpp
  Mappings.cpp
  Memory.cpp
  Platform.cpp
  Program.cpp
  Queue.cpp
  Sampler.cpp
  SVM.cpp
  Transfer.cpp
  USM.cpp
  Unsupported.cpp)
target_include_directories(WeftOpenCL PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(WeftOpenCL PRIVATE
                           WEFT_COMPILER_FILE="libweft-compiler.so")
target_link_libraries(WeftOpenCL PRIVATE WeftOpenCLHeaders ${CMAKE_DL_LIBS}
                      Weft::runtime)
# Launch overhead matters even where the rest is built without a build type.
target_compile_options(WeftOpenCL PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
# -Bsymbolic: the loader defines two of our three symbols too.
# nodelete: the runtime's threads outlive a dlclose.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(WeftOpenCL PRIVATE
                    LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete)
set_target_properties(WeftOpenCL PROPERTIES OUTPUT_NAME weft-opencl
                      LINK_DEPENDS ${exports})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/weft.icd
     CONTENT "$<TARGET_FILE:WeftOpenCL>\n")

# The loader wants an absolute path, so the file is written when the prefix is
# known. The library finds everything else relative to itself.
install(TARGETS WeftOpenCL LIBRARY DESTINATION lib)
install(CODE "set(scratch \"${CMAKE_CURRENT_BINARY_DIR}\")")
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  cmake_path(APPEND prefix lib $<TARGET_FILE_NAME:WeftOpenCL>
             OUTPUT_VARIABLE library)
  string(REGEX REPLACE "^/usr$" "" root "${prefix}")
  string(MD5 unique "${prefix}")
  file(WRITE "${scratch}/${unique}/weft.icd" "${library}\n")
  file(INSTALL "${scratch}/${unique}/weft.icd"
       DESTINATION "${root}/etc/OpenCL/vendors")
  file(REMOVE_RECURSE "${scratch}/${unique}")
]])
