//===- DiskCache.h - Results that outlast the process -----------*- C++ -*-===//
//
// The cache is only ever an aid. An entry that is missing, damaged or cannot be
// written is a miss, and never an error.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CACHE_DISKCACHE_H
#define WEFT_CACHE_DISKCACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/BLAKE3.h"
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// A digest of everything that a result depends on. It starts out holding the
/// identity of this build of the compiler.
class CacheKey {
public:
  explicit CacheKey(llvm::StringRef Purpose);
  CacheKey &add(llvm::StringRef Bytes);
  CacheKey &add(uint64_t Number);
  std::string str() const;

private:
  llvm::BLAKE3 Hasher;
};

std::optional<std::vector<std::string>> loadFromCache(const CacheKey &Key);
void storeInCache(const CacheKey &Key, llvm::ArrayRef<llvm::StringRef> Fields);

} // namespace weft

#endif // WEFT_CACHE_DISKCACHE_H
