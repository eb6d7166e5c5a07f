//===- Builtins.cpp - The OpenCL C builtin library ------------------------===//

#include "weft/Builtins/Builtins.h"

void weft::linkBuiltins(llvm::Module &M, BuiltinOptions Options) {}
