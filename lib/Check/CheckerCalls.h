//===- CheckerCalls.h - A kernel's view of its weft_checker -----*- C++ -*-===//

#ifndef WEFT_LIB_CHECK_CHECKERCALLS_H
#define WEFT_LIB_CHECK_CHECKERCALLS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace weft {

/// The object that a pointer was derived from, and its place in it.
struct Bounds {
  /// A string such as "buffer 'out'".
  llvm::Value *Object = nullptr;
  /// In bytes, as i64.
  llvm::Value *Offset = nullptr;
  llvm::Value *Size = nullptr;
};

/// Emits one kernel's uses of the interface in weft/check.h.
class CheckerCalls {
public:
  explicit CheckerCalls(llvm::Function &Kernel);

  /// A place in the entry block at which the checker can be used.
  llvm::Instruction *getPrologueEnd() const { return PrologueEnd; }

  llvm::Constant *getString(const llvm::Twine &Text);
  llvm::Constant *createSite(const llvm::Instruction &At, unsigned Flags,
                             unsigned UnitShift = 0);

  /// These leave Bounds::Object null.
  Bounds loadParamBounds(llvm::IRBuilderBase &B, unsigned Param);
  Bounds loadClaim(llvm::IRBuilderBase &B, unsigned Access);
  Bounds findBounds(llvm::IRBuilderBase &B, llvm::Value *Pointer);
  llvm::Value *loadDynamicLocalBytes(llvm::IRBuilderBase &B);

  void outOfBounds(llvm::IRBuilderBase &B, llvm::Constant *Site,
                   const Bounds &Place, llvm::Value *Bytes);
  void beyondFootprint(llvm::IRBuilderBase &B, llvm::Constant *Site,
                       const Bounds &Place, llvm::Value *Bytes);
  void misaligned(llvm::IRBuilderBase &B, llvm::Constant *Site,
                  const Bounds &Place, llvm::Value *Bytes, llvm::Align Needed);
  /// \p Place is three doubles, and \p Sizes three i32.
  void outsideImage(llvm::IRBuilderBase &B, llvm::Constant *Site,
                    llvm::Constant *Object, llvm::ArrayRef<llvm::Value *> Place,
                    llvm::ArrayRef<llvm::Value *> Sizes);
  /// \p Written may be null.
  void accessLocal(llvm::IRBuilderBase &B, llvm::Constant *Site,
                   const Bounds &Place, llvm::Value *Bytes,
                   llvm::Value *Pointer, llvm::Value *Written);
  void arrive(llvm::IRBuilderBase &B, llvm::Constant *Site);
  void depart(llvm::IRBuilderBase &B);
  void subGroupBarrier(llvm::IRBuilderBase &B);

private:
  llvm::Value *call(llvm::IRBuilderBase &B, size_t Member, llvm::Type *Result,
                    llvm::ArrayRef<llvm::Value *> Args);

  llvm::Module &M;
  llvm::Value *Geometry, *Checker, *Item;
  llvm::Instruction *PrologueEnd;
  llvm::StringMap<llvm::Constant *> Strings;
};

} // namespace weft

#endif // WEFT_LIB_CHECK_CHECKERCALLS_H
