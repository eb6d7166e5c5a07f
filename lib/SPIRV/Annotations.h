//===- Annotations.h - What a module says about its ids ---------*- C++ -*-===//

#ifndef WEFT_LIB_SPIRV_ANNOTATIONS_H
#define WEFT_LIB_SPIRV_ANNOTATIONS_H

#include "Binary.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>

namespace weft::spirv {

/// Decorations and names. It points into the Binary.
class Annotations {
public:
  explicit Annotations(const Binary &Module);

  /// The operands of a decoration, be it on \p Target or on one of its groups.
  std::optional<Words> find(Id Target, spv::Decoration Kind) const {
    return lookup(Target, Kind);
  }
  bool has(Id Target, spv::Decoration Kind) const {
    return find(Target, Kind).has_value();
  }
  bool has(Id Target, spv::FunctionParameterAttribute Kind) const;
  /// The first operand.
  std::optional<uint32_t> getNumber(Id Target, spv::Decoration Kind) const;
  /// From OpName, or empty.
  std::string getName(Id Target) const {
    return readString(Names.lookup(Target));
  }

private:
  std::optional<Words> lookup(Id Target, uint64_t Key) const;

  // Keys are 64 bits wide so that no word is one that DenseMap reserves.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Words> Decorations;
  llvm::DenseMap<uint64_t, llvm::SmallVector<Id, 2>> Groups;
  llvm::DenseMap<uint64_t, Words> Names;
};

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_ANNOTATIONS_H
