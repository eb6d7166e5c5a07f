//===- Builtin.h - The tables of builtins -----------------------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_BUILTIN_H
#define WEFT_LIB_BUILTINS_BUILTIN_H

#include "Prototype.h"
#include "llvm/IR/IRBuilder.h"

namespace weft::builtins {

class MathLibrary;

/// One call of a builtin, and a builder of the code that replaces it.
struct BuiltinCall : llvm::IRBuilder<> {
  BuiltinCall(llvm::CallInst &Site, const Prototype &Proto,
              MathLibrary &Library, bool ForGPU)
      : IRBuilder(&Site), Site(Site), Name(Proto.Name), Params(Proto.Params),
        Library(Library), ForGPU(ForGPU) {}

  /// The type of the first argument, and whether it is a signed integer.
  llvm::Type *type() const { return Args[0]->getType(); }
  bool isSigned() const { return Params[0].IsSigned; }

  /// Emits \p Then to run only if \p Condition holds. Yields its value if it
  /// ran and \p Otherwise if not, or nothing if \p Otherwise is null.
  llvm::Value *emitIf(llvm::Value *Condition,
                      llvm::function_ref<llvm::Value *()> Then,
                      llvm::Value *Otherwise = nullptr, bool IsRare = false);

  /// Emits `for (I = Begin; I < End; I += Step) Carried = Body(I, Carried)`,
  /// and yields the last Carried, which may be null throughout.
  llvm::Value *emitLoop(
      llvm::Value *Begin, llvm::Value *End, llvm::Value *Step,
      llvm::Value *Carried,
      llvm::function_ref<llvm::Value *(llvm::Value *, llvm::Value *)> Body);

  /// Builds a value with as many components as \p Shape has, one at a time.
  llvm::Value *mapComponents(llvm::Type *Shape,
                             llvm::function_ref<llvm::Value *(unsigned)> Make);
  /// A component of a vector. Every component of a scalar is the scalar.
  llvm::Value *getComponent(llvm::Value *V, unsigned Index);
  /// Repeats a scalar to the width of \p Shape. Leaves a vector alone.
  llvm::Value *splatTo(llvm::Type *Shape, llvm::Value *V);
  /// The bits of \p V, as integers of the same size.
  llvm::Value *getBits(llvm::Value *V);
  llvm::Value *createMulAdd(llvm::Value *X, llvm::Value *Y, llvm::Value *Z);
  llvm::Value *createFAbs(llvm::Value *X);

  llvm::CallInst &Site;
  llvm::StringRef Name;
  /// The part of the name that a family's `*` stands for.
  llvm::StringRef Suffix;
  llvm::ArrayRef<ParamType> Params;
  /// The arguments, with the types that they have in the source.
  llvm::SmallVector<llvm::Value *> Args;
  MathLibrary &Library;
  bool ForGPU;
};

/// The number of components of a vector, or 1.
unsigned getWidth(llvm::Type *Ty);

struct Builtin {
  /// A trailing `*` makes the row a family of names.
  llvm::StringLiteral Name;
  /// A letter for each parameter. Those after a `|` may be absent.
  ///   f, i, g  The generic type: floating-point, integer, or either. All have
  ///            one element type, and scalars are widened to match vectors.
  ///   n        An integer scalar.
  ///   v        Any scalar or vector.
  ///   p        A pointer to a scalar or vector.
  ///   a        A pointer to a scalar, which is of the generic type if any is.
  ///   r        Any pointer.
  ///   e        An enumerator, or an integer scalar in its place.
  ///   o        An image, a sampler or an event.
  ///   ?        Any of v, p and o.
  llvm::StringLiteral Params;
  /// Returns the result, or any instruction if there is none. Returns null if
  /// the call turns out to be of no builtin.
  llvm::Value *(*Emit)(BuiltinCall &);
};

llvm::ArrayRef<Builtin> getAtomicBuiltins();
llvm::ArrayRef<Builtin> getConversionBuiltins();
llvm::ArrayRef<Builtin> getGeometricBuiltins();
llvm::ArrayRef<Builtin> getImageBuiltins();
llvm::ArrayRef<Builtin> getIntegerBuiltins();
llvm::ArrayRef<Builtin> getMathBuiltins();
llvm::ArrayRef<Builtin> getRelationalBuiltins();
llvm::ArrayRef<Builtin> getSubGroupBuiltins();
llvm::ArrayRef<Builtin> getVectorBuiltins();
llvm::ArrayRef<Builtin> getWorkGroupBuiltins();

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_BUILTIN_H
