//===- ItemVariables.h - A kernel's values in per-item memory ---*- C++ -*-===//

#ifndef WEFT_LIB_CPU_SPLIT_ITEMVARIABLES_H
#define WEFT_LIB_CPU_SPLIT_ITEMVARIABLES_H

#include "weft/IR/Variant.h"

namespace weft {

/// A variable that each item has in the arena.
class ItemVariable {
public:
  ItemVariable(llvm::Module &M, llvm::Type *Ty, const llvm::Twine &Name);

  llvm::Value *load(llvm::IRBuilderBase &B) const;
  void store(llvm::IRBuilderBase &B, llvm::Value *V) const;

private:
  llvm::Value *getAddress(llvm::IRBuilderBase &B) const;

  llvm::Type *Ty;
  llvm::GlobalVariable *Array;
};

/// Copies instructions into blocks that no control flow connects. A value gets
/// from one to another in an ItemVariable, or is computed again. Phis would do
/// too, but their number would be that of the values times that of the blocks.
class DetachedCopier {
public:
  explicit DetachedCopier(llvm::IRBuilderBase &B) : B(B) {}

  /// What follows goes into a new block, and stands for a part of \p Original.
  void startBlock(llvm::BasicBlock &Original);
  void copy(llvm::Instruction &I);
  /// Makes \p Copy stand for \p I.
  void define(llvm::Instruction &I, llvm::Value *Copy);
  /// What stands for \p V at the builder.
  llvm::Value *get(llvm::Value *V);
  /// Sets the phis of the original's successors.
  void endBlock();

  /// After the last block, adds the stores that other blocks turned out to
  /// need.
  void finish();
  /// In the original code, stores what the copy of \p Original will need.
  void handOver(const llvm::BasicBlock &Original);

private:
  std::optional<unsigned> getCostToRedo(llvm::Value *V, unsigned Budget);
  llvm::Value *redo(llvm::Instruction &I);
  const ItemVariable &getInput(llvm::PHINode &Phi);

  struct Kept {
    ItemVariable Variable;
    /// The original blocks at whose start it is live.
    llvm::SmallPtrSet<const llvm::BasicBlock *, 8> LiveIn = {};
  };

  llvm::IRBuilderBase &B;
  llvm::BasicBlock *Current = nullptr;
  llvm::DenseMap<llvm::Value *, llvm::Value *> InBlock, Definitions;
  llvm::MapVector<llvm::Instruction *, Kept> Variables;
  llvm::DenseMap<llvm::PHINode *, ItemVariable> Inputs;
};

} // namespace weft

#endif // WEFT_LIB_CPU_SPLIT_ITEMVARIABLES_H
