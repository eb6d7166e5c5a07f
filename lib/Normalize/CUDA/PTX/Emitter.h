//===- Emitter.h - One PTX instruction, as it is lowered --------*- C++ -*-===//
//
// The tables declared here list the instructions that Weft knows. A row's
// function takes the modifiers that it honours. If any is left, the instruction
// is refused, so that no modifier is ever passed over in silence.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_NORMALIZE_CUDA_PTX_EMITTER_H
#define WEFT_LIB_NORMALIZE_CUDA_PTX_EMITTER_H

#include "Registers.h"
#include "Syntax.h"

namespace weft::ptx {

/// A type has one of these bits, and a set of types has several.
enum TypeBit : unsigned {
  Pred = 1 << 0,
  B8 = 1 << 1,
  B16 = 1 << 2,
  B32 = 1 << 3,
  B64 = 1 << 4,
  U8 = 1 << 5,
  U16 = 1 << 6,
  U32 = 1 << 7,
  U64 = 1 << 8,
  S8 = 1 << 9,
  S16 = 1 << 10,
  S32 = 1 << 11,
  S64 = 1 << 12,
  F16 = 1 << 13,
  F32 = 1 << 14,
  F64 = 1 << 15,
  F16x2 = 1 << 16,
  BF16 = 1 << 17,
  BF16x2 = 1 << 18,
};

constexpr unsigned Untyped = B16 | B32 | B64, Unsigned = U16 | U32 | U64,
                   Signed = S16 | S32 | S64, Integers = Unsigned | Signed,
                   Words = U32 | S32, LongIntegers = Words | U64 | S64,
                   Floats = F32 | F64, Scalars = Untyped | Integers | Floats;

std::optional<TypeBit> findType(llvm::StringRef Name);
unsigned getWidth(TypeBit Type);
inline bool isSigned(TypeBit Type) { return Type & (Signed | S8); }
/// Pairs and bfloat16 are integers of their size.
llvm::Type *getValueType(llvm::LLVMContext &Context, TypeBit Type);

/// After a failure its functions still return values of the right types.
class Emitter {
public:
  Emitter(llvm::IRBuilderBase &B, Registers &Names, const Statement &Source,
          bool IsVolatile);
  /// Emits the instruction at the builder's place, which may get a new block.
  llvm::Error run();

  llvm::StringRef getName() const { return Name; }
  TypeBit getType(unsigned N = 0) const { return Types[N]; }
  bool isSigned() const { return ptx::isSigned(Types[0]); }
  /// The `asm` statement is `volatile`.
  bool isVolatile() const { return IsVolatile; }

  /// Removes a modifier, and says whether it was there.
  bool take(llvm::StringRef Modifier);
  /// The same for the first of several, or else "".
  llvm::StringRef takeAny(llvm::ArrayRef<llvm::StringRef> Choices);
  /// Refuses an instruction that has none of them, and returns the first then.
  llvm::StringRef require(llvm::ArrayRef<llvm::StringRef> Choices);
  void dropModifiers(llvm::StringRef Prefix);
  void refuse();

  size_t getNumOperands() const { return Source.Operands.size(); }
  const Operand &getOperand(unsigned N);
  /// The \p Count parts of a list. A lone operand is a list of one.
  llvm::ArrayRef<Operand> getList(unsigned N, unsigned Count);

  /// A register that is wider than \p Type gives its low bits.
  llvm::Value *read(const Operand &From, TypeBit Type);
  llvm::Value *read(unsigned N, TypeBit Type) {
    return read(getOperand(N), Type);
  }
  llvm::Value *read(unsigned N) { return read(N, Types[0]); }
  uint64_t readConstant(unsigned N);
  /// A register's or a number's value in its own type, which may be a pointer.
  llvm::Value *readAsIs(const Operand &From);

  /// Extends \p V to a register that is wider, as the first type says.
  void write(const Operand &To, llvm::Value *V);
  void write(llvm::Value *V) { write(getOperand(0), V); }
  /// For `a|p`, where the second is optional.
  void writePair(llvm::Value *First, llvm::Value *Second);
  void writeCarry(llvm::Value *Carry);

  llvm::IRBuilderBase &B;

private:
  void fail(const llvm::Twine &Message);

  Registers &Names;
  const Statement &Source;
  bool IsVolatile;
  llvm::StringRef Name;
  llvm::SmallVector<llvm::StringRef> Modifiers;
  llvm::SmallVector<TypeBit> Types;
  /// Unless it holds, a write keeps the register's value.
  llvm::Value *Guard = nullptr;
  /// The operands are numbered below this, as far as the row has looked.
  size_t NumUsed = 0;
  std::string Problem;
};

struct InstructionRow {
  llvm::StringLiteral Name;
  void (*Emit)(Emitter &);
  /// What each of the opcode's types may be.
  std::array<unsigned, 3> Types = {};
};

/// These only compute, so a guard selects their result and needs no branch.
llvm::ArrayRef<InstructionRow> getIntegerInstructions();
llvm::ArrayRef<InstructionRow> getBitInstructions();
llvm::ArrayRef<InstructionRow> getFloatInstructions();
llvm::ArrayRef<InstructionRow> getMoveInstructions();
/// These have effects, or depend on other threads.
llvm::ArrayRef<InstructionRow> getMemoryInstructions();
llvm::ArrayRef<InstructionRow> getCopyInstructions();
llvm::ArrayRef<InstructionRow> getThreadInstructions();

/// The bits of \p V as a \p Ty, cut or extended if need be.
llvm::Value *convertBits(llvm::IRBuilderBase &B, llvm::Value *V, llvm::Type *Ty,
                         bool IsSigned = false);
/// The signed \p V, brought into the range of an integer of \p Width bits.
llvm::Value *createClamp(llvm::IRBuilderBase &B, llvm::Value *V, unsigned Width,
                         bool IsSigned);
/// Calls an intrinsic of NVVM that is not overloaded.
llvm::Value *callNVVM(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                      llvm::ArrayRef<llvm::Value *> Args = {});

} // namespace weft::ptx

#endif // WEFT_LIB_NORMALIZE_CUDA_PTX_EMITTER_H
