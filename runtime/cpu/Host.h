// What the processor and the operating system give this process.

#ifndef WEFT_RUNTIME_CPU_HOST_H
#define WEFT_RUNTIME_CPU_HOST_H

#include "weft/weft.h"

#include <optional>
#include <string>

namespace weft::rt {

/// Its strings live as long as the process.
weft_device_info describeHost();
/// The cache that all the compute units have between them.
uint64_t totalCacheBytes(const weft_device_info &Host);

/// The number in an environment variable. Warns of any other text.
std::optional<uint64_t> readSetting(const char *Name, long Least, long Most);

/// The most memory that the process can touch and not be killed.
uint64_t memoryCeiling();

/// The first of \p Features ("+avx2,+fma") that the processor is known to lack,
/// or an empty string.
std::string_view missingFeature(std::string_view Features);

/// The bytes of stack that the calling thread has left, or 0 if unknown.
size_t freeStackBytes();

/// While it lives, arithmetic rounds to nearest, keeps denormals and does not
/// trap, whatever the host program has set.
class DefaultFloatMode {
public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode &) = delete;
  ~DefaultFloatMode();

private:
  uint64_t Saved;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_HOST_H
