// The buffers of a generated kernel.

#ifndef WEFT_FUZZ_MEMORY_H
#define WEFT_FUZZ_MEMORY_H

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::fuzz {

/// Words between two pages that trap. It is never unmapped.
using Buffer = std::span<uint32_t>;

/// Any bits, or only those that are also floats of a magnitude below 2^9.
enum class Contents { Words, Floats };

Buffer createBuffer(size_t Bytes, Contents Kind, uint32_t Seed);

/// Makes a write to \p B trap.
Buffer makeReadOnly(Buffer B);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_MEMORY_H
