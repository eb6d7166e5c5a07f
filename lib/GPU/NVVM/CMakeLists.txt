set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/Print.bc)
add_custom_command(OUTPUT ${bitcode}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=nvptx64-nvidia-cuda
          -march=sm_70 -nocudalib -ffreestanding -fno-convergent-functions -Os
          -Wall -I${PROJECT_SOURCE_DIR}/include -emit-llvm -c -o ${bitcode}
          ${CMAKE_CURRENT_SOURCE_DIR}/Library/Print.c
  DEPENDS Library/Print.c ${PROJECT_SOURCE_DIR}/include/weft/gpu_code.h
  COMMENT "Compiling the GPU's printf to bitcode")
set_source_files_properties(Bitcode.c PROPERTIES
  COMPILE_DEFINITIONS WEFT_PRINT_BITCODE="${bitcode}"
  OBJECT_DEPENDS ${bitcode}
  SKIP_PRECOMPILE_HEADERS ON)

weft_add_library(WeftGPUNVVM
  Bitcode.c
  ByteLoads.cpp
  ByteSums.cpp
  DriverPrintf.cpp
  EarlyStart.cpp
  LaneMasks.cpp
  LaunchGuard.cpp
  LowerToNVVM.cpp
  Math.cpp
  Memory.cpp
  NarrowIntegers.cpp
  Printf.cpp
  SharedArrays.cpp
  SubGroups.cpp
  LINK WeftGPUMap)
