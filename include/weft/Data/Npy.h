//===- Npy.h - NumPy's file format ------------------------------*- C++ -*-===//

#ifndef WEFT_DATA_NPY_H
#define WEFT_DATA_NPY_H

#include "weft/Data/Array.h"

namespace weft {

/// Reads versions 1 to 3, in either byte order and either memory order. A
/// boolean becomes a uchar, and a complex number a last dimension of 2.
llvm::Expected<Array> readNpy(llvm::StringRef Bytes);

/// Writes version 1. Booleans and complex numbers get their type back.
void writeNpy(const Array &Data, llvm::raw_ostream &OS);

} // namespace weft

#endif // WEFT_DATA_NPY_H
