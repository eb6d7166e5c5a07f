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

/// Only the constructor reads the environment, which the host may be changing
/// while a background thread compiles.
class DiskCache {
public:
  using Fields = std::vector<std::string>;

  DiskCache();
  std::optional<Fields> load(const CacheKey &Key) const;
  void store(const CacheKey &Key, llvm::ArrayRef<llvm::StringRef> Entry) const;

private:
  bool isUsable(bool Create) const;

  uint64_t Capacity;
  /// Empty if the cache is off.
  std::string Folder;
};

} // namespace weft

#endif // WEFT_CACHE_DISKCACHE_H
