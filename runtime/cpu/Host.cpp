#include "cpu/Host.h"
#include "Arithmetic.h"
#include "cpu/ControlGroups.h"
#include "cpu/SystemFiles.h"
#include "cpu/Threads.h"
#include "weft/Process/Fork.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#error "Weft's runtime supports x86-64 and AArch64"
#endif

using namespace weft::rt;

constexpr unsigned MaxThreads = 1024;

/// The value of a "key : value" line.
static std::string field(std::string_view Text, std::string_view Key) {
  while (!Text.empty()) {
    std::string_view Line = takeUntil(Text, '\n');
    if (takeUntil(Line, ':').starts_with(Key) && !Line.empty())
      return std::string(Line.substr(1));
  }
  return {};
}

std::optional<uint64_t> weft::rt::readSetting(const char *Name, long Least,
                                              long Most) {
  const char *Text = getenv(Name);
  if (!Text || !*Text)
    return std::nullopt;
  char *End;
  long Number = strtol(Text, &End, 10);
  if (!*End && Number >= Least && Number <= Most)
    return Number;
  fprintf(stderr, "weft: ignoring %s=%s: it must be from %ld to %ld\n", Name,
          Text, Least, Most);
  return std::nullopt;
}

static unsigned threadCount(const CoreSet &Cores) {
  if (std::optional<uint64_t> Count =
          readSetting("WEFT_THREADS", 1, MaxThreads))
    return *Count;
  uint64_t Count =
      Cores.count() ? Cores.count() : sysconf(_SC_NPROCESSORS_ONLN);
  return std::clamp<uint64_t>(std::min(Count, ControlGroups().cpus()), 1,
                              MaxThreads);
}

static uint64_t physicalBytes() {
  return uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

uint64_t weft::rt::memoryCeiling() {
  return weft::makeOnce([] {
    struct sysinfo System{};
    sysinfo(&System);
    uint64_t Swap = uint64_t(System.totalswap) * System.mem_unit;
    return new uint64_t(
        std::min(physicalBytes() + Swap, ControlGroups().memoryBytes()));
  });
}

/// What a program may plan to use.
static uint64_t usableBytes() {
  uint64_t Bytes = std::min(physicalBytes(), memoryCeiling());
  for (auto Resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit Limit; getrlimit(Resource, &Limit) == 0)
      Bytes = std::min<uint64_t>(Bytes, Limit.rlim_cur);
  return Bytes;
}

/// What the system says of the first core's cache at \p Level, if anything.
static std::string describeCache(int Level, const char *Property) {
  for (char Index = '0'; Index != '5'; ++Index) {
    std::string Folder = "/sys/devices/system/cpu/cpu0/cache/index";
    Folder += Index;
    if (atoi(readHead(Folder + "/level").c_str()) == Level)
      return readHead(Folder + "/" + Property);
  }
  return {};
}

/// The size of the cache at \p Level, or \p Otherwise.
static uint64_t cacheBytes(int Level, uint64_t Otherwise) {
  long KiB = atol(describeCache(Level, "size").c_str());
  return KiB > 0 ? KiB * 1024 : Otherwise;
}

uint64_t weft::rt::totalCacheBytes(const weft_device_info &Host) {
  // A large processor has a last level for every few cores.
  uint64_t Sharers = 0;
  for (char Digit : describeCache(3, "shared_cpu_map"))
    Sharers +=
        std::popcount(strtoul(std::string(1, Digit).c_str(), nullptr, 16));
  uint64_t Caches = Sharers ? divideCeil(Host.compute_units, Sharers) : 1;
  return std::max(Caches * Host.cache_bytes,
                  Host.compute_units * Host.unit_cache_bytes);
}

weft_device_info weft::rt::describeHost() {
  std::string CpuInfo = readHead("/proc/cpuinfo");
  auto Keep = [&](std::string_view Key, const char *Otherwise) {
    std::string Value = field(CpuInfo, Key);
    const char *Copy = Value.empty() ? nullptr : strdup(Value.c_str());
    return Copy ? Copy : Otherwise;
  };
  weft_device_info Info{WEFT_DEVICE_CPU, threadCount(processCores())};
  Info.name = Keep("model name", "CPU");
  Info.vendor = Keep("vendor_id", "unknown");
  Info.clock_mhz = atoi(field(CpuInfo, "cpu MHz").c_str());
  Info.vector_bytes = 16;
#if defined(__x86_64__)
  if (missingFeature("+avx2").empty())
    Info.vector_bytes = missingFeature("+avx512f").empty() ? 64 : 32;
#endif
  Info.cache_line_bytes = 64;
  Info.unit_cache_bytes = cacheBytes(2, 512 << 10);
  Info.cache_bytes = cacheBytes(3, Info.unit_cache_bytes);
  Info.memory_bytes = usableBytes();
  // Programs size their chunks by this, so it should fit in a core's cache.
  Info.max_local_bytes = 256 << 10;
  Info.max_group_items = WEFT_MAX_GROUP_ITEMS;
  std::ranges::fill(Info.max_local_size, WEFT_MAX_GROUP_ITEMS);
  Info.unit.warp_size = Info.vector_bytes / 4;
  Info.unit.max_groups = 1;
  return Info;
}

size_t weft::rt::freeStackBytes() {
  static thread_local std::pair<void *, size_t> Stack = [] {
    std::pair<void *, size_t> Bounds;
    pthread_attr_t Attributes;
    if (pthread_getattr_np(pthread_self(), &Attributes) == 0) {
      pthread_attr_getstack(&Attributes, &Bounds.first, &Bounds.second);
      pthread_attr_destroy(&Attributes);
    }
    return Bounds;
  }();
  // A fiber or a signal handler may be on some other stack.
  size_t Free = uintptr_t(__builtin_frame_address(0)) - uintptr_t(Stack.first);
  return Free <= Stack.second ? Free : 0;
}

#if defined(__x86_64__)
constexpr uint64_t DefaultMode = 0x1f80, ExceptionFlags = 0x3f;
static uint64_t floatMode() { return _mm_getcsr(); }
static void setFloatMode(uint64_t Mode) { _mm_setcsr(Mode); }
#else
constexpr uint64_t DefaultMode = 0, ExceptionFlags = 0;
static uint64_t floatMode() {
  uint64_t Mode;
  asm volatile("mrs %0, fpcr" : "=r"(Mode));
  return Mode;
}
static void setFloatMode(uint64_t Mode) {
  asm volatile("msr fpcr, %0" : : "r"(Mode));
}
#endif

DefaultFloatMode::DefaultFloatMode() : Saved(floatMode()) {
  if ((Saved & ~ExceptionFlags) != DefaultMode)
    setFloatMode(DefaultMode);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (floatMode() != Saved)
    setFloatMode(Saved);
}
