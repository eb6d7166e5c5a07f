# Compiles Exports.cpp and what it needs of libclc into target-neutral bitcode.
#
#   cmake -DTOOLS=<LLVM's bin> -DLIBCLC=<nvptx64--.bc> -DOUTPUT=<file> -P <this>
#
# The nvptx64 triple is libclc's, and passes every argument as it is written.

execute_process(
  COMMAND ${TOOLS}/clang++ --target=nvptx64-unknown-unknown -march=sm_50
          -std=c++20 -nostdinc -fno-exceptions -fno-math-errno
          -ffp-contract=off -fno-strict-aliasing -fno-convergent-functions
          -Wall -Wno-bitwise-instead-of-logical -Wno-return-type-c-linkage
          -ferror-limit=4 -O2 -Xclang -disable-llvm-passes -emit-llvm -S -o -
          ${CMAKE_CURRENT_LIST_DIR}/Exports.cpp
  COMMAND ${TOOLS}/llvm-link --only-needed --internalize -S - ${LIBCLC}
  OUTPUT_VARIABLE ir COMMAND_ERROR_IS_FATAL ANY)

# Drops the target, its attributes, its constant address space and the metadata
# that would be linked into the user's module.
string(REGEX REPLACE "\n(target |![a-z])[^\n]*" "" ir "${ir}")
string(REGEX REPLACE " \"[a-z-]+\"=\"[^\"]*\"| addrspace\\(4\\)| convergent"
       "" ir "${ir}")
file(WRITE ${OUTPUT}.ll "${ir}")

execute_process(
  COMMAND ${TOOLS}/opt -passes=default<O1> -inline-all-viable-calls
          ${OUTPUT}.ll -o ${OUTPUT}
  COMMAND_ERROR_IS_FATAL ANY)
