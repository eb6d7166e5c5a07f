find_file(WEFT_LIBCLC nvptx64--.bc REQUIRED
          PATHS /usr/lib/clc /usr/share/clc ${LLVM_INSTALL_PREFIX}/share/clc)

# The scalar math library becomes bitcode, with the parts of libclc it uses.
file(GLOB library_sources CONFIGURE_DEPENDS Library/*.h Library/*.cpp)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/Math.bc)
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${CMAKE_COMMAND} -DTOOLS=${LLVM_TOOLS_BINARY_DIR}
          -DLIBCLC=${WEFT_LIBCLC} -DOUTPUT=${bitcode}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Library/Compile.cmake
  DEPENDS ${library_sources} Library/Compile.cmake ${WEFT_LIBCLC}
  COMMENT "Compiling the math library to bitcode")
set_source_files_properties(Bitcode.c PROPERTIES
  COMPILE_DEFINITIONS WEFT_MATH_BITCODE="${bitcode}"
  OBJECT_DEPENDS ${bitcode}
  SKIP_PRECOMPILE_HEADERS ON)

weft_add_library(WeftBuiltins
  Atomic.cpp
  Bitcode.c
  Builtin.cpp
  Builtins.cpp
  Collective.cpp
  Conversion.cpp
  Geometric.cpp
  Half.cpp
  Image.cpp
  Images/AccessBuilder.cpp
  Images/Addressing.cpp
  Images/Expansion.cpp
  Images/PixelFormat.cpp
  Integer.cpp
  Math.cpp
  MathLibrary.cpp
  Prototype.cpp
  Relational.cpp
  SubGroup.cpp
  Vector.cpp
  WorkGroup.cpp
  LINK WeftAnalysis)
