//===- Binary.h - A module as a list of instructions ------------*- C++ -*-===//

#ifndef WEFT_LIB_SPIRV_BINARY_H
#define WEFT_LIB_SPIRV_BINARY_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <vector>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

namespace weft::spirv {

using spv::Id;
using Words = llvm::ArrayRef<uint32_t>;

struct Inst {
  spv::Op Opcode = spv::OpNop;
  /// 0 if the instruction has none.
  Id Type = 0, Result = 0;
  /// What follows those.
  Words Operands;
  Words All;
};

/// SPIRV-Tools' parser would do, but it stops at the first enumerator that is
/// newer than itself, even in a hint that a reader may ignore.
class Binary {
public:
  /// Checks the header, that each instruction is whole, and that its result and
  /// type are ids within the bound.
  static llvm::Expected<Binary> parse(llvm::StringRef Bytes);

  Binary(Binary &&) = default;
  Words getHeader() const { return Words(Storage).take_front(HeaderWords); }
  llvm::ArrayRef<Inst> instructions() const { return Insts; }

  /// An error that shows \p At and its place.
  llvm::Error complain(const Inst &At, const llvm::Twine &Message) const;

private:
  static constexpr size_t HeaderWords = 5;

  Binary() = default;
  llvm::Error checkHeader() const;
  llvm::Error split();

  std::vector<uint32_t> Storage;
  std::vector<Inst> Insts;
};

/// Takes a literal string from the front of \p Rest.
std::string consumeString(Words &Rest);
inline std::string readString(Words Literal) { return consumeString(Literal); }

/// The low \p Bits of a literal number, which has at least so many.
llvm::APInt readLiteral(Words Literal, unsigned Bits);

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_BINARY_H
