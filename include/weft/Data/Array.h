//===- Array.h - Numbers in memory ------------------------------*- C++ -*-===//

#ifndef WEFT_DATA_ARRAY_H
#define WEFT_DATA_ARRAY_H

#include "weft/kernel.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace weft {

struct ScalarType {
  /// As in OpenCL C.
  llvm::StringLiteral Name;
  /// As in C, with <stdint.h>.
  llvm::StringLiteral CName;
  /// As in NumPy: 'i', 'u' or 'f'.
  char Kind;
  unsigned Bytes;

  const llvm::fltSemantics &getSemantics() const;
};

/// WEFT_SCALAR_OTHER is described as a byte.
const ScalarType &getScalarType(weft_scalar Scalar);
std::optional<weft_scalar> findScalar(char Kind, unsigned Bytes);

/// What an array's scalars stand for, where kernels have no type for that.
enum class Meaning {
  Numbers,
  Booleans,
  /// The last dimension holds the real and the imaginary part.
  ComplexNumbers
};

/// An array in C order and in the machine's byte order.
class Array {
public:
  /// All zeros. Fails if there is not that much memory.
  static llvm::Expected<Array> create(weft_scalar Scalar,
                                      llvm::ArrayRef<uint64_t> Shape);
  /// The size in bytes of such an array, unless it overflows.
  static std::optional<uint64_t> getByteCount(weft_scalar Scalar,
                                              llvm::ArrayRef<uint64_t> Shape);

  weft_scalar getScalar() const { return Scalar; }
  const ScalarType &getType() const { return getScalarType(Scalar); }
  llvm::ArrayRef<uint64_t> getShape() const { return Shape; }
  Meaning getMeaning() const { return StandsFor; }
  void setMeaning(Meaning New) { StandsFor = New; }
  /// The number of scalars.
  size_t size() const { return getBytes().size() / getType().Bytes; }
  char *data() { return Memory->getBufferStart(); }
  llvm::StringRef getBytes() const { return Memory->MemoryBuffer::getBuffer(); }

  /// Integers wrap, and floating-point numbers are rounded.
  void setInteger(size_t Index, uint64_t Value);
  void setFloat(size_t Index, llvm::APFloat Value);

  /// One line for each row. A number has the fewest digits that identify it.
  void print(llvm::raw_ostream &OS) const;

private:
  Array() = default;
  void printElement(llvm::raw_ostream &OS, size_t Index) const;

  weft_scalar Scalar = WEFT_SCALAR_OTHER;
  Meaning StandsFor = Meaning::Numbers;
  llvm::SmallVector<uint64_t, 4> Shape;
  std::unique_ptr<llvm::WritableMemoryBuffer> Memory;
};

} // namespace weft

#endif // WEFT_DATA_ARRAY_H
