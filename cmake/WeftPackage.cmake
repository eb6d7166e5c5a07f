# The installed tree, its CMake and pkg-config files, and the Debian package.
# Parts find each other by relative paths, so the folders' names are fixed.

include(CMakePackageConfigHelpers)

set(exported weftrt weftrt_static)
if(WEFT_BUILD_COMPILER)
  list(APPEND exported weft WeftCompiler)
  install(TARGETS WeftPlugin LIBRARY DESTINATION lib)
  install(FILES cmake/WeftKernels.cmake DESTINATION lib/cmake/Weft)

  # The compiler holds code of LLVM, Clang, libclc and SPIRV-Tools, so their
  # notices go with it.
  set(WEFT_NOTICES
      LLVM=/usr/share/doc/libllvm${LLVM_VERSION_MAJOR}/copyright
      libclc=/usr/share/doc/libclc-${LLVM_VERSION_MAJOR}/copyright
      SPIRV-Tools=/usr/share/doc/spirv-tools/copyright
      SPIRV-Headers=/usr/share/doc/spirv-headers/copyright
      Apache-2.0=/usr/share/common-licenses/Apache-2.0
      CACHE STRING "NAME=FILE for each notice to install")
  foreach(notice IN LISTS WEFT_NOTICES)
    string(REGEX MATCH "^([^=]+)=(.+)$" notice "${notice}")
    install(FILES ${CMAKE_MATCH_2} RENAME ${CMAKE_MATCH_1} OPTIONAL
            DESTINATION share/doc/weft/notices)
  endforeach()
endif()
install(TARGETS ${exported} EXPORT WeftTargets RUNTIME DESTINATION bin
        LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
        INCLUDES DESTINATION include)

# The folders below include/weft are the compiler's own, and are not installed.
file(GLOB headers CONFIGURE_DEPENDS include/weft/*.h include/weft/*.hpp)
install(FILES ${headers} DESTINATION include/weft)
install(DIRECTORY docs/ DESTINATION share/doc/weft OPTIONAL)

write_basic_package_version_file(WeftConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION lib/cmake/Weft)
install(FILES cmake/WeftConfig.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake
        DESTINATION lib/cmake/Weft)
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION lib/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "The Weft project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs OpenCL C, CUDA and MLIR kernels as SIMD code on all CPU cores.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(WEFT_BUILD_COMPILER)
  # weft-nvcc runs Clang. dpkg-shlibdeps finds all libraries but LLVM's.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "clang-22, libllvm22 (>= 1:${LLVM_PACKAGE_VERSION}), ocl-icd-libopencl1 | libopencl1")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22, mlir-22-tools")
  set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
  file(CONFIGURE OUTPUT conffiles CONTENT "/etc/OpenCL/vendors/weft.icd\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/conffiles)
endif()
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
include(CPack)
