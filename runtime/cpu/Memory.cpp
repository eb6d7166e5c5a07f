#include "cpu/Memory.h"
#include "Arithmetic.h"
#include "Error.h"
#include "Sync.h"
#include "cpu/Host.h"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace weft::rt;

constexpr size_t KiB = 1024, MiB = 1024 * KiB;
constexpr size_t HugePage = 2 * MiB;
/// Smaller buffers come from malloc.
constexpr size_t LargeBuffer = 1 * MiB;
constexpr size_t MaxStagger = 128 * KiB;

/// Not null if the program runs under AddressSanitizer.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_init();

/// The sanitizer can only guard what comes from malloc.
static bool comesFromMalloc(size_t Size) {
  return Size < LargeBuffer || (__asan_init && Size < (size_t(1) << 32));
}

/// Kernels from GPUs often write a little past a buffer and get away with it,
/// which here would corrupt the host's heap.
static size_t slackBytes() { return __asan_init ? 0 : 256; }

namespace {
struct Mapping {
  std::byte *Base = nullptr;
  size_t Bytes = 0;
};
} // namespace

static Mutex MemoryLock;
/// Freed mappings, kept because faulting in a fresh one costs more than a pass
/// of a kernel over it. Guarded by MemoryLock.
static Mapping Spares[8];
constexpr size_t MaxSpareBytes = 34 * MiB;
constexpr size_t MaxSharedArenaBytes = 32 * MiB;
/// Stencils from GPUs read a row before or after a local array, and drop it.
constexpr size_t ArenaSlack = 64 * KiB;

[[gnu::constructor(101)]] static void prepareForFork() {
  holdAcrossFork<MemoryLock>();
}

static void unmap(Mapping M) {
  if (M.Bytes)
    munmap(M.Base, M.Bytes);
}

static void dropSpares() {
  std::lock_guard Guard(MemoryLock);
  for (Mapping &Spare : Spares)
    unmap(std::exchange(Spare, {}));
}

/// Null on failure.
static std::byte *map(size_t Bytes) {
  for (bool Retry : {false, true}) {
    if (Retry)
      dropSpares();
    void *Address = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Address != MAP_FAILED)
      return static_cast<std::byte *>(Address);
  }
  return nullptr;
}

/// CUDA programs keep a shared address in 32 bits and compare it, with or
/// without a sign. So no multiple of 2 GiB may lie in an arena.
static std::byte *mapWithin2GiB(size_t Bytes) {
  constexpr uintptr_t Span = uintptr_t(1) << 31;
  std::byte *Base = map(Bytes);
  if (!Base || Bytes > Span / 2 || uintptr_t(Base) % Span + Bytes <= Span)
    return Base;
  // While this one is held, the next lies elsewhere.
  std::byte *Other = mapWithin2GiB(Bytes);
  munmap(Base, Bytes);
  return Other;
}

/// A huge page that the buffer would hardly use is left as small ones.
static size_t mappedBytes(size_t Size) {
  size_t Bytes = roundUp(saturatingAdd(Size, MaxStagger), 64 * KiB);
  return Bytes % HugePage < HugePage / 2 ? Bytes : roundUp(Bytes, HugePage);
}

static std::byte *mapHugePages(size_t Bytes) {
  {
    std::lock_guard Guard(MemoryLock);
    for (Mapping &Spare : Spares)
      if (Spare.Bytes == Bytes)
        return std::exchange(Spare, {}).Base;
  }
  std::byte *Start = map(saturatingAdd(Bytes, HugePage));
  if (!Start)
    return nullptr;
  size_t Skipped = -uintptr_t(Start) % HugePage;
  std::byte *Base = Start + Skipped;
  unmap({Start, Skipped});
  unmap({Base + Bytes, HugePage - Skipped});
  madvise(Base, Bytes, MADV_HUGEPAGE);
  return Base;
}

/// Buffers made one after another lie far apart within a page, and in different
/// pages of a cache way.
static size_t nextStagger() {
  static constexpr size_t InPage[] = {0, 4, 2, 6, 1, 5, 3, 7};
  static std::atomic<unsigned> Count;
  unsigned Turn = Count++ % std::size(InPage);
  return 4 * KiB + Turn * 12 * KiB + InPage[Turn] * 512;
}

/// The bytes of all buffers. The system promises more than it has,
/// and kills the process when that is touched, so this is held to the ceiling.
static std::atomic<uint64_t> Promised;

static std::byte *placeBuffer(size_t Size) {
  if (!comesFromMalloc(Size)) {
    std::byte *Base = mapHugePages(mappedBytes(Size));
    return Base ? Base + nextStagger() : nullptr;
  }
  void *Address;
  if (posix_memalign(&Address, WEFT_BUFFER_ALIGNMENT, Size + slackBytes()))
    return nullptr;
  return static_cast<std::byte *>(Address);
}

void *weft::rt::allocateBuffer(size_t Size) {
  if (uint64_t Ceiling = memoryCeiling(); Size <= Ceiling) {
    if ((Promised += Size) <= Ceiling)
      if (void *Address = placeBuffer(Size))
        return Address;
    Promised -= Size;
  }
  fail(WEFT_ERROR_OUT_OF_MEMORY, "cannot allocate a buffer of %zu KiB",
       Size / KiB);
}

void weft::rt::deallocateBuffer(void *Address, size_t Size) noexcept {
  Promised -= Size;
  if (comesFromMalloc(Size))
    return free(Address);
  Mapping Freed{static_cast<std::byte *>(Address) -
                    uintptr_t(Address) % HugePage,
                mappedBytes(Size)};
  if (Freed.Bytes <= MaxSpareBytes) {
    // Take an empty place, or else that of the oldest.
    std::lock_guard Guard(MemoryLock);
    for (Mapping &Spare : Spares)
      if (Freed.Bytes)
        std::swap(Spare, Freed);
  }
  unmap(Freed);
}

void weft::rt::fillBytes(std::byte *At, size_t Size,
                         std::span<const std::byte> Pattern) {
  if (std::equal(Pattern.begin() + 1, Pattern.end(), Pattern.begin())) {
    memset(At, int(Pattern[0]), Size);
    return;
  }
  std::byte Line[128];
  for (size_t I = 0; I != sizeof(Line); I += Pattern.size())
    memcpy(Line + I, Pattern.data(), Pattern.size());
  for (; Size >= sizeof(Line); At += sizeof(Line), Size -= sizeof(Line))
    memcpy(At, Line, sizeof(Line));
  memcpy(At, Line, Size);
}

Arenas::Arenas(size_t Bytes, unsigned Slots)
    : Stride(roundUp(Bytes, WEFT_ARENA_ALIGNMENT)),
      TotalBytes(
          saturatingAdd(saturatingMultiply(Stride, Slots), 2 * ArenaSlack)),
      Base(TotalBytes <= memoryCeiling() ? mapWithin2GiB(TotalBytes)
                                         : nullptr) {
  if (!Base)
    fail(WEFT_ERROR_OUT_OF_MEMORY,
         "cannot allocate an arena of %zu bytes for each of %u threads", Bytes,
         Slots);
  Base += ArenaSlack;
  // A masked load whose idle lanes lie on an absent page is many times slower,
  // and never brings the page in. `tile[l - d]` has such lanes.
  for (unsigned Slot = 0; Slot < Slots; ++Slot)
    static_cast<volatile std::byte *>(of(Slot))[-1] = {};
}

Arenas::~Arenas() { unmap({Base - ArenaSlack, TotalBytes}); }

std::shared_ptr<Arenas> Arenas::get(uint64_t Bytes, unsigned Slots) {
  if (Bytes > MaxSharedArenaBytes)
    return std::make_shared<Arenas>(Bytes, Slots);
  std::unique_lock Guard(MemoryLock);
  static auto &Shared = *new std::shared_ptr<Arenas>;
  if (Shared && Shared->Stride >= Bytes)
    return Shared;
  Guard.unlock();
  auto Larger =
      std::make_shared<Arenas>(std::bit_ceil(std::max(Bytes, MiB)), Slots);
  Guard.lock();
  return Shared = Larger;
}
