weft_add_library(WeftDriver
  Program.cpp
  ProgramBinary.cpp
  LINK WeftJIT)

add_library(WeftCompiler SHARED CInterface.cpp StaticObjects.cpp)
add_library(Weft::compiler ALIAS WeftCompiler)
target_link_libraries(WeftCompiler PRIVATE WeftDriver)
target_precompile_headers(WeftCompiler REUSE_FROM WeftPrecompiled)
target_include_directories(WeftCompiler INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# Code that it has compiled, and the handlers that it gives LLVM, may be used
# until the process ends, so it is never unloaded.
target_link_options(WeftCompiler PRIVATE LINKER:-z,nodelete,-z,defs,-Bsymbolic
  LINKER:--wrap=__cxa_atexit
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
set_target_properties(WeftCompiler PROPERTIES OUTPUT_NAME weft-compiler SOVERSION 0
                      EXPORT_NAME compiler CXX_VISIBILITY_PRESET hidden)

# With an LLVM of its own, the library loads in a quarter of the time, shares no
# options or handlers with a host that uses LLVM too, and still compiles during
# exit(). It is slower to link.
set(default OFF)
if(EXISTS ${LLVM_LIBRARY_DIR}/libclangSema.a)
  set(default ON)
endif()
option(WEFT_STATIC_LLVM "Link LLVM into libweft-compiler.so" ${default})
if(WEFT_STATIC_LLVM)
  set_target_properties(WeftCompiler PROPERTIES WEFT_STATIC_LLVM ON)
  target_link_options(WeftCompiler PRIVATE LINKER:--gc-sections)
  # Relocating LLVM is much of the time to a first result from the cache.
  include(CheckLinkerFlag)
  include(CheckSymbolExists)
  check_symbol_exists(DT_RELR elf.h WEFT_LIBC_HAS_RELR)
  check_linker_flag(CXX LINKER:--fatal-warnings,-z,pack-relative-relocs WEFT_LINKER_HAS_RELR)
  if(WEFT_LIBC_HAS_RELR AND WEFT_LINKER_HAS_RELR)
    target_link_options(WeftCompiler PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
endif()
