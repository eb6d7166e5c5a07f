//===- Limits.h - The largest module that is read ---------------*- C++ -*-===//
//
// docs/limits.md lists these for users.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_SPIRV_LIMITS_H
#define WEFT_LIB_SPIRV_LIMITS_H

#include <cstdint>

namespace weft::spirv {

constexpr uint64_t MaxModuleBytes = 64 << 20;
/// These three are the specification's own.
constexpr uint64_t MaxIdBound = (1 << 22) - 1;
constexpr uint64_t MaxTypeDepth = 255;
constexpr uint64_t MaxParameters = 255;

/// Types and constants share their parts, but LLVM walks them as trees, which
/// may be exponentially larger. An array's element counts once in a type.
constexpr uint64_t MaxTypeParts = 1 << 16;
constexpr uint64_t MaxConstantScalars = 1 << 24;
constexpr uint64_t MaxExpressionParts = 256;

constexpr uint64_t MaxTypeBytes = uint64_t(1) << 40;
/// In a struct or array that is a value, and not in memory. LLVM gives each a
/// register.
constexpr uint64_t MaxValueScalars = 1024;
constexpr uint64_t MaxAlignment = 1 << 16;

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_LIMITS_H
