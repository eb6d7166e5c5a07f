//===- Variants.h - Code for launches that are not known --------*- C++ -*-===//

#ifndef WEFT_CPU_PREPARE_VARIANTS_H
#define WEFT_CPU_PREPARE_VARIANTS_H

#include "weft/IR/Variant.h"
#include "weft/Target/Lowering.h"

namespace weft {

/// A function attribute of the kernels that addVariants has given a Variant.
constexpr llvm::StringLiteral HasChosenVariant = "weft-chosen";

/// A function attribute of a variant that hardly any launch needs. Only its
/// size counts, and its sub-groups do not run as vectors.
constexpr llvm::StringLiteral IsForRareLaunches = "weft-rare";

/// What the program that launches a kernel shows of its local sizes.
struct LikelySizes {
  llvm::SmallVector<Size3> Sizes;
  /// No launch is expected to have another.
  bool AreAll = false;
};
void setLikelySizes(llvm::Function &Kernel, const LikelySizes &Likely);

/// An attribute of the integer parameters that a variant takes to be 1.
constexpr llvm::StringLiteral IsUnitStride = "weft-unit-stride";

/// Whether \p V runs one item at a time, for a launch of fewer than FewItems in
/// all, or of at most FewColumns in x.
inline bool isForNarrowLaunches(const Variant &V) { return V.Hints.Items == 1; }
constexpr unsigned FewItems = 16, FewColumns = 2;

/// Unless the options say what holds at launch, copies each kernel for the
/// launches that it is likely to meet. Needs the markers as the source has
/// them.
void addVariants(llvm::Module &M, const Lowering &With);

/// Gives each other kernel a Variant, and a fallback if the options do not say
/// what holds at launch. Rewrites all kernels' ids in terms of the item box.
void specializeKernels(llvm::Module &M, const Lowering &With);

/// The dimensions in which a box of \p V may span several groups of \p Kernel.
std::array<bool, 3> findMergeableDimensions(llvm::Function &Kernel,
                                            const Variant &V);

/// A copy of \p Kernel that will end up behind the same descriptor.
llvm::Function &copyForVariant(llvm::Function &Kernel);

/// Whether \p Kernel is to test the launch, since \p Options do not tell it.
bool testsLaunch(const llvm::Function &Kernel, const CPUOptions &Options);

} // namespace weft

#endif // WEFT_CPU_PREPARE_VARIANTS_H
