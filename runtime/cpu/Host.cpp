#include "cpu/Host.h"
#include "Arithmetic.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#else
#error "Weft's runtime supports x86-64 and AArch64"
#endif

using namespace weft::rt;

constexpr unsigned MaxThreads = 1024;

/// The start of a file in /proc or /sys, or nothing if it is not there.
static std::string readHead(const std::string &Path) {
  std::string Text(4096, 0);
  FILE *File = fopen(Path.c_str(), "re");
  Text.resize(File ? fread(Text.data(), 1, Text.size(), File) : 0);
  if (File)
    fclose(File);
  return Text;
}

/// Removes and returns what precedes the first \p Separator.
static std::string_view takeUntil(std::string_view &Text, char Separator) {
  std::string_view Head = Text.substr(0, Text.find(Separator));
  Text.remove_prefix(std::min(Head.size() + 1, Text.size()));
  return Head;
}

/// The value of a "key : value" line.
static std::string field(std::string_view Text, std::string_view Key) {
  while (!Text.empty()) {
    std::string_view Line = takeUntil(Text, '\n');
    if (takeUntil(Line, ':').starts_with(Key) && !Line.empty())
      return std::string(Line.substr(1));
  }
  return {};
}

static unsigned quotaOfGroup(const std::string &Folder) {
  std::string Text = readHead(Folder + "/cpu.max");
  if (Text.empty()) // version 1
    Text = readHead(Folder + "/cpu.cfs_quota_us") +
           readHead(Folder + "/cpu.cfs_period_us");
  long Quota, Period;
  if (sscanf(Text.c_str(), "%ld %ld", &Quota, &Period) != 2 || Quota <= 0 ||
      Period <= 0)
    return 0;
  return std::min<uint64_t>(divideCeil(Quota, Period), MaxThreads);
}

unsigned weft::rt::cpuQuota(const std::string &Membership,
                            const std::string &Mount) {
  unsigned Least = 0;
  std::string Groups = readHead(Membership);
  for (std::string_view Rest = Groups; !Rest.empty();) {
    std::string_view Path = takeUntil(Rest, '\n');
    takeUntil(Path, ':');
    std::string Controllers(takeUntil(Path, ':'));
    if (!Controllers.empty() &&
        (',' + Controllers + ',').find(",cpu,") == std::string::npos)
      continue;
    // The quota of every enclosing group applies too.
    for (std::string Folder = Mount + '/' + Controllers;;
         Folder += '/' + std::string(takeUntil(Path, '/'))) {
      if (unsigned Quota = quotaOfGroup(Folder))
        Least = Least ? std::min(Least, Quota) : Quota;
      if (Path.empty())
        break;
    }
  }
  return Least;
}

static unsigned threadCount() {
  if (const char *Text = getenv("WEFT_THREADS"); Text && *Text) {
    char *End;
    long Count = strtol(Text, &End, 10);
    if (!*End && Count >= 1 && Count <= MaxThreads)
      return Count;
    fprintf(stderr, "weft: ignoring WEFT_THREADS=%s: it must be from 1 to %u\n",
            Text, MaxThreads);
  }
  cpu_set_t Allowed;
  unsigned Count = sched_getaffinity(getpid(), sizeof(Allowed), &Allowed) == 0
                       ? CPU_COUNT(&Allowed)
                       : MaxThreads;
  unsigned Quota = cpuQuota("/proc/self/cgroup", "/sys/fs/cgroup");
  return Quota ? std::min(Count, Quota) : Count;
}

/// The size of the cache at \p Level, or \p Otherwise.
static uint64_t cacheBytes(int Level, uint64_t Otherwise) {
  for (char Index = '0'; Index != '5'; ++Index) {
    std::string Folder = "/sys/devices/system/cpu/cpu0/cache/index";
    Folder += Index;
    if (atoi(readHead(Folder + "/level").c_str()) != Level)
      continue;
    if (long KiB = atol(readHead(Folder + "/size").c_str()); KiB > 0)
      return KiB * 1024;
  }
  return Otherwise;
}

weft_device_info weft::rt::describeHost() {
  std::string CpuInfo = readHead("/proc/cpuinfo");
  auto Keep = [&](std::string_view Key, const char *Otherwise) {
    std::string Value = field(CpuInfo, Key);
    const char *Copy = Value.empty() ? nullptr : strdup(Value.c_str());
    return Copy ? Copy : Otherwise;
  };
  weft_device_info Info{WEFT_DEVICE_CPU, threadCount()};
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
  Info.memory_bytes = uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  // Programs size their tiles by this, so it should fit in a core's cache.
  Info.max_local_bytes = 256 << 10;
  Info.max_group_items = WEFT_MAX_GROUP_ITEMS;
  std::ranges::fill(Info.max_local_size, WEFT_MAX_GROUP_ITEMS);
  Info.unit.warp_size = Info.vector_bytes / 4;
  Info.unit.max_groups = 1;
  return Info;
}

static bool lacks(std::string_view Feature) {
#if defined(__x86_64__)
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
#else
  if (Feature == "lse")
    return !(getauxval(AT_HWCAP) & HWCAP_ATOMICS);
  if (Feature == "dotprod")
    return !(getauxval(AT_HWCAP) & HWCAP_ASIMDDP);
  if (Feature == "fullfp16")
    return !(getauxval(AT_HWCAP) & HWCAP_ASIMDHP);
  if (Feature == "sve")
    return !(getauxval(AT_HWCAP) & HWCAP_SVE);
  if (Feature == "sve2")
    return !(getauxval(AT_HWCAP2) & HWCAP2_SVE2);
#endif
  return false;
}

std::string_view weft::rt::missingFeature(std::string_view Features) {
  while (!Features.empty()) {
    std::string_view Feature = takeUntil(Features, ',');
    if (Feature.starts_with('+') && lacks(Feature.substr(1)))
      return Feature.substr(1);
  }
  return {};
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
