# Finds LLVM and defines how the libraries under lib/ are built against it.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
list(APPEND CMAKE_INSTALL_RPATH ${LLVM_LIBRARY_DIR})

add_library(WeftLLVM INTERFACE)
target_include_directories(WeftLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(WeftLLVM INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(WeftLLVM INTERFACE -fno-exceptions
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Clang and LLVM are shared libraries, except to a target that has the property
# WEFT_STATIC_LLVM. The linker then takes what it needs from all their archives.
find_library(WEFT_CLANG_LIBRARY clang-cpp REQUIRED NO_DEFAULT_PATH
             PATHS ${LLVM_LIBRARY_DIR})
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(JOIN archives " " archives)
file(CONFIGURE OUTPUT StaticLLVM.ld CONTENT "GROUP(${archives} -lz -lzstd)\n")
set(is_static $<BOOL:$<TARGET_PROPERTY:WEFT_STATIC_LLVM>>)
target_link_libraries(WeftLLVM INTERFACE
                      $<IF:${is_static},${PROJECT_BINARY_DIR}/StaticLLVM.ld,LLVM>)
add_library(WeftClang INTERFACE)
target_link_libraries(WeftClang INTERFACE $<$<NOT:${is_static}>:${WEFT_CLANG_LIBRARY}>)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/WeftPrecompiled.cpp CONTENT "")
add_library(WeftPrecompiled OBJECT ${PROJECT_BINARY_DIR}/WeftPrecompiled.cpp)
target_link_libraries(WeftPrecompiled PRIVATE WeftLLVM)
set_target_properties(WeftPrecompiled PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_precompile_headers(WeftPrecompiled PRIVATE
  <llvm/ADT/PostOrderIterator.h>
  <llvm/ADT/SetVector.h>
  <llvm/ADT/SmallVectorExtras.h>
  <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringSwitch.h>
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/OptimizationRemarkEmitter.h>
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/DiagnosticInfo.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/IR/PatternMatch.h>
  <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h>
  <llvm/Transforms/Utils/Cloning.h>
  <llvm/Transforms/Utils/Local.h>)

# weft_add_library(<name> <sources>... [LINK <libraries>...])
#
# One folder of lib/, as a static library whose symbols stay private to the
# plugin, shared library or tool that it ends up in.
function(weft_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC WeftLLVM ${ARG_LINK})
  target_precompile_headers(${name} REUSE_FROM WeftPrecompiled)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden
                        ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
