//===- Limits.h - The largest program that is compiled ----------*- C++ -*-===//
//
// Each limit is far above what real programs need, and below what would exhaust
// the compiler's stack, or its memory. docs/limits.md lists them for users.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_LIMITS_H
#define WEFT_FRONTEND_LIMITS_H

#include <cstdint>

namespace clang {
class Preprocessor;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace weft {

constexpr uint64_t MaxSourceBytes = 64 << 20;
/// After preprocessing.
constexpr uint64_t MaxTokens = 1 << 23;
/// Including those of macros' arguments, each time that they are expanded.
constexpr uint64_t MaxExpandedTokens = 1 << 24;
constexpr uint64_t MaxOperatorsInExpression = 1 << 15;
constexpr uint64_t MaxElseIfChain = 1 << 12;

constexpr uint64_t MaxBarriers = 4096;
constexpr uint64_t MaxPrivateBytes = 64 << 20;
constexpr uint64_t MaxVariableBytes = 256 << 20;

/// Makes \p PP report an error, and read no further, once its tokens pass a
/// limit.
void enforceSourceLimits(clang::Preprocessor &PP);

/// Says that the calling thread has one part in \p Shortage of the stack that
/// these limits are made for.
void setStackShortage(unsigned Shortage);

/// Diagnoses each limit that a module in the kernel form passes.
void checkKernelLimits(llvm::Module &M);

} // namespace weft

#endif // WEFT_FRONTEND_LIMITS_H
