#include "cpu/Host.h"
#include "cpu/SystemFiles.h"

#include <atomic>
#include <utility>

#if defined(__x86_64__)
#include <cpuid.h>

/// The extensions that GCC 12's __builtin_cpu_supports has no name for.
namespace {
enum Recent : unsigned {
  Asked = 1,
  TBM = 2,
  AVXIFMA = 4,
  AVXVNNIINT8 = 8,
  AVXNECONVERT = 16,
  APX = 32,
  AVX102 = 64
};
} // namespace

static unsigned askProcessor() {
  unsigned A, B, C, D, Found = Asked;
  if (__get_cpuid(0x80000001, &A, &B, &C, &D) && C >> 21 & 1)
    Found |= TBM;
  if (!__get_cpuid_count(7, 1, &A, &B, &C, &D))
    return Found;
  Found |= (A >> 23 & 1 ? AVXIFMA : 0u) | (D >> 4 & 1 ? AVXVNNIINT8 : 0u) |
           (D >> 5 & 1 ? AVXNECONVERT : 0u) | (D >> 21 & 1 ? APX : 0u);
  if (D >> 19 & 1 && __get_cpuid_count(0x24, 0, &A, &B, &C, &D) &&
      (B & 255) >= 2)
    Found |= AVX102;
  return Found;
}

static bool lacksRecent(Recent Extension) {
  // In a virtual machine, CPUID takes microseconds.
  static std::atomic<unsigned> Found;
  if (!Found)
    Found = askProcessor();
  return !(Found & Extension);
}

static bool lacks(std::string_view Feature) {
  __builtin_cpu_init();
#define FEATURE(Name)                                                          \
  if (Feature == Name)                                                         \
  return !__builtin_cpu_supports(Name)
  FEATURE("sse3");
  FEATURE("ssse3");
  FEATURE("sse4.1");
  FEATURE("sse4.2");
  FEATURE("popcnt");
  FEATURE("avx");
  FEATURE("avx2");
  FEATURE("fma");
  FEATURE("f16c");
  FEATURE("lzcnt");
  FEATURE("movbe");
  FEATURE("fma4");
  FEATURE("xop");
  FEATURE("bmi");
  FEATURE("bmi2");
  FEATURE("gfni");
  FEATURE("avx512f");
  FEATURE("avx512vl");
  FEATURE("avx512bw");
  FEATURE("avx512dq");
  FEATURE("avx512cd");
  FEATURE("avx512ifma");
  FEATURE("avx512vbmi");
  FEATURE("avx512vbmi2");
  FEATURE("avx512vnni");
  FEATURE("avx512bitalg");
  FEATURE("avx512vpopcntdq");
  FEATURE("avx512bf16");
  FEATURE("avx512fp16");
  FEATURE("avxvnni");
#undef FEATURE
  static constexpr std::pair<std::string_view, Recent> Others[] = {
      {"tbm", TBM},
      {"avxifma", AVXIFMA},
      {"avxvnniint8", AVXVNNIINT8},
      {"avxneconvert", AVXNECONVERT},
      {"egpr", APX},
      {"ndd", APX},
      {"avx10.2", AVX102}};
  for (auto [Name, Extension] : Others)
    if (Feature == Name)
      return lacksRecent(Extension);
  return false;
}
#else
#include <sys/auxv.h>

static bool lacks(std::string_view Feature) {
  // The bits of Linux's <asm/hwcap.h>, of which older copies lack the last
  // four.
  static constexpr struct {
    std::string_view Name;
    unsigned long Word;
    unsigned Bit;
  } Capabilities[] = {{"lse", AT_HWCAP, 8},      {"fullfp16", AT_HWCAP, 10},
                      {"rdm", AT_HWCAP, 12},     {"complxnum", AT_HWCAP, 14},
                      {"rcpc", AT_HWCAP, 15},    {"sha3", AT_HWCAP, 17},
                      {"dotprod", AT_HWCAP, 20}, {"sve", AT_HWCAP, 22},
                      {"fp16fml", AT_HWCAP, 23}, {"rcpc-immo", AT_HWCAP, 26},
                      {"sve2", AT_HWCAP2, 1},    {"fptoint", AT_HWCAP2, 8},
                      {"i8mm", AT_HWCAP2, 13},   {"bf16", AT_HWCAP2, 14},
                      {"cssc", AT_HWCAP2, 34},   {"mops", AT_HWCAP2, 43},
                      {"rcpc3", AT_HWCAP2, 46},  {"lse128", AT_HWCAP2, 47}};
  for (auto [Name, Word, Bit] : Capabilities)
    if (Feature == Name)
      return !(getauxval(Word) >> Bit & 1);
  return false;
}
#endif

std::string_view weft::rt::missingFeature(std::string_view Features) {
  while (!Features.empty()) {
    std::string_view Feature = takeUntil(Features, ',');
    if (Feature.starts_with('+') && lacks(Feature.substr(1)))
      return Feature.substr(1);
  }
  return {};
}
