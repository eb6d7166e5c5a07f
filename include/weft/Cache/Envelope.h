//===- Envelope.h - The container of stored data ----------------*- C++ -*-===//
//
// Program binaries and cache entries share one layout, in little-endian order:
// an 8-byte magic, the XXH3-64 of all that follows it, a 32-bit version, and
// then fields, each a 64-bit length and that many bytes.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CACHE_ENVELOPE_H
#define WEFT_CACHE_ENVELOPE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace weft {

struct EnvelopeFormat {
  /// Eight characters.
  llvm::StringLiteral Magic;
  uint32_t Version;
};

std::string seal(const EnvelopeFormat &Format,
                 llvm::ArrayRef<llvm::StringRef> Fields);

/// The fields, which point into \p Bytes, if these are whole and undamaged.
llvm::Expected<llvm::SmallVector<llvm::StringRef>>
unseal(const EnvelopeFormat &Format, llvm::StringRef Bytes);

} // namespace weft

#endif // WEFT_CACHE_ENVELOPE_H
