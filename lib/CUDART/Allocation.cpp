//===- Allocation.cpp - The memory that CUDA knows of ---------------------===//
//
// Device, managed and pinned memory are all the host's. Programs have come to
// rely on two things that a GPU does without promising them: fresh memory is
// zero, and reading a little beyond an array does no harm. Both hold here too.
//
//===----------------------------------------------------------------------===//

#include "Allocation.h"
#include "Device.h"
#include "Shared.h"
#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

using namespace weft::cuda;

static constexpr size_t MaxMargin = size_t(256) << 10;
/// Writing zeros takes the page faults out of a kernel's time. Beyond these
/// sizes, of one allocation and of all, memory costs nothing until it is used.
static constexpr size_t MaxWrittenZeros = size_t(256) << 20;
static constexpr size_t MaxWrittenShare = 32;
/// Among more allocations than this, small ones are packed.
static constexpr size_t MaxWithOwnPages = 4096;

static std::atomic<bool> HasMargins = true;

namespace {

struct Entry {
  Allocation *Memory;
  /// The program's share. Never drop it under the table's lock.
  std::shared_ptr<Allocation> Owned;
};

struct AllocationTable {
  std::map<const void *, Entry> ByAddress;
  /// Where streams will let go of memory.
  std::map<const Allocation *, Marker> Freeing;
  /// The sums of getCost, by cudaMemoryType.
  size_t Used[cudaMemoryTypeManaged + 1] = {};
};

} // namespace

static size_t roundUp(size_t Size, size_t Unit) {
  return (Size + Unit - 1) / Unit * Unit;
}

/// What an allocation takes of the device. A margin's whole pages take nothing
/// until they are used.
static size_t getCost(size_t Size, size_t Margin) {
  return Size + 2 * std::min(Margin, size_t(sysconf(_SC_PAGESIZE)));
}

Allocation::~Allocation() {
  size_t Cost =
      Buffer ? getCost(Size, (weft_buffer_size(Buffer) - Size) / 2) : 0;
  {
    Shared<AllocationTable> Table;
    auto Found = Table->ByAddress.find(Start);
    if (Found != Table->ByAddress.end() && Found->second.Memory == this)
      Table->ByAddress.erase(Found);
    Table->Freeing.erase(this);
    Table->Used[Type] -= Cost;
  }
  File.reset();
  weft_buffer_release(Buffer);
  if (OnRelease)
    OnRelease();
}

void weft::cuda::dropMargins() { HasMargins = false; }

void weft::cuda::discard(void *Start, size_t Size) {
  auto Page = size_t(sysconf(_SC_PAGESIZE));
  size_t Head = std::min(Size, -uintptr_t(Start) % Page);
  size_t Pages = (Size - Head) / Page * Page;
  char *FirstPage = static_cast<char *>(Start) + Head;
  if (Pages && madvise(FirstPage, Pages, MADV_DONTNEED) != 0)
    Pages = 0;
  std::memset(Start, 0, Head);
  std::memset(FirstPage + Pages, 0, Size - Head - Pages);
}

/// Counts \p Bytes as used, if they are there to be had.
static bool reserve(cudaMemoryType Type, size_t Bytes, bool MayWait) {
  size_t Limit = getProperties().totalGlobalMem;
  for (;;) {
    Marker Awaited;
    {
      Shared<AllocationTable> Table;
      // As on a GPU, managed memory may be more than the device has.
      if (Type == cudaMemoryTypeManaged || Table->Used[Type] + Bytes <= Limit) {
        Table->Used[Type] += Bytes;
        return true;
      }
      if (!MayWait || Table->Freeing.empty())
        return false;
      Awaited = Table->Freeing.extract(Table->Freeing.begin()).mapped();
    }
    noticeErrors(waitFor(Awaited));
  }
}

static bool isWorthWriting(size_t Bytes) {
  size_t Limit = getProperties().totalGlobalMem / MaxWrittenShare;
  Shared<AllocationTable> Table;
  // A host that is ahead of its streams may allocate for thousands of launches.
  return Bytes <= MaxWrittenZeros && Table->Freeing.empty() &&
         std::ranges::max(Table->Used) <= Limit;
}

static size_t chooseMargin(Origin From, cudaMemoryType Type, size_t Size) {
  if (!HasMargins)
    return 0;
  // Only memory that has its pages to itself can be shared with a process.
  if (From == Origin::Call && Type == cudaMemoryTypeDevice &&
      Shared<AllocationTable>()->ByAddress.size() < MaxWithOwnPages)
    Size = std::max(Size, size_t(sysconf(_SC_PAGESIZE)));
  return roundUp(std::min(Size, MaxMargin), WEFT_BUFFER_ALIGNMENT);
}

/// What was at the address before is the program's own memory, which it has
/// freed without telling.
static void record(Allocation &New) {
  Entry Stale = {};
  Shared<AllocationTable> Table;
  Stale = std::exchange(Table->ByAddress[New.Start], {&New});
}

cudaError_t weft::cuda::allocate(Origin From, cudaMemoryType Type, size_t Size,
                                 std::shared_ptr<Allocation> &Made) {
  size_t Margin = chooseMargin(From, Type, Size);
  size_t Bytes = Size + 2 * Margin, Cost = getCost(Size, Margin);
  if (Size > getProperties().totalGlobalMem ||
      !reserve(Type, Cost, /*MayWait=*/From != Origin::Graph))
    return cudaErrorMemoryAllocation;
  weft_buffer *Buffer = nullptr;
  if (weft_result Result =
          weft_buffer_create(weft_cpu_device(), Bytes, &Buffer)) {
    Shared<AllocationTable>()->Used[Type] -= Cost;
    return translate(Result);
  }
  auto *Start = static_cast<char *>(weft_buffer_address(Buffer));
  if (isWorthWriting(Bytes))
    std::memset(Start, 0, Bytes);
  else
    discard(Start, Bytes);
  Made = std::make_shared<Allocation>(From, Type, Start + Margin, Size);
  Made->Buffer = Buffer;
  record(*Made);
  return cudaSuccess;
}

std::shared_ptr<Allocation> weft::cuda::adopt(Origin From, cudaMemoryType Type,
                                              void *Start, size_t Size) {
  auto Adopted = std::make_shared<Allocation>(From, Type, Start, Size);
  record(*Adopted);
  setOwned(Adopted, true);
  return Adopted;
}

std::shared_ptr<Allocation> weft::cuda::findAllocation(const void *Start) {
  Shared<AllocationTable> Table;
  auto Found = Table->ByAddress.find(Start);
  if (Found == Table->ByAddress.end())
    return nullptr;
  // Its destructor may be waiting for the lock.
  return Found->second.Memory->weak_from_this().lock();
}

bool weft::cuda::isOwned(const Allocation &Memory) {
  return Shared<AllocationTable>()->ByAddress.at(Memory.Start).Owned != nullptr;
}

bool weft::cuda::setOwned(const std::shared_ptr<Allocation> &Memory,
                          bool Owned) {
  Shared<AllocationTable> Table;
  auto &Share = Table->ByAddress.at(Memory->Start).Owned;
  return bool(std::exchange(Share, Owned ? Memory : nullptr)) != Owned;
}

weft_result weft::cuda::keepUntil(const Marker &Done,
                                  const std::shared_ptr<Allocation> &Memory) {
  if (Memory->From != Origin::Graph)
    Shared<AllocationTable>()->Freeing[Memory.get()] = Done;
  return whenReached(Done, [Memory] {});
}

Extent weft::cuda::findExtent(const void *Address) {
  Shared<AllocationTable> Table;
  auto After = Table->ByAddress.upper_bound(Address);
  if (After == Table->ByAddress.begin())
    return {};
  const Allocation &Found = *std::prev(After)->second.Memory;
  size_t Offset = uintptr_t(Address) - uintptr_t(Found.Start);
  if (Offset >= Found.Size)
    return {};
  return {Found.Type, Found.Size - Offset, Found.From == Origin::Variable};
}

size_t weft::cuda::getFreeDeviceBytes() {
  size_t Total = getProperties().totalGlobalMem;
  Shared<AllocationTable> Table;
  size_t Used =
      Table->Used[cudaMemoryTypeDevice] + Table->Used[cudaMemoryTypeManaged];
  return Total - std::min(Used, Total);
}

void weft::cuda::resetAllocations() {
  std::vector<std::shared_ptr<Allocation>> Dropped;
  Shared<AllocationTable> Table;
  for (auto &[Start, Known] : Table->ByAddress)
    if (Known.Memory->From == Origin::Call ||
        Known.Memory->From == Origin::Registered ||
        Known.Memory->From == Origin::Imported)
      Dropped.push_back(std::move(Known.Owned));
}
