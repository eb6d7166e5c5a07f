//===- SharedMemory.cpp - Device memory in several processes --------------===//
//
// A program asks for a handle only after it has allocated, and perhaps used,
// the memory. So the pages are then exchanged for those of a file.
//
//===----------------------------------------------------------------------===//

#include "../Captures.h"
#include "../Shared.h"
#include "SharedFile.h"
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

using namespace weft::cuda;

namespace {

/// What a cudaIpcMemHandle_t holds.
struct MemoryHandle {
  SharedFile::Locator File;
  /// Where the allocation lies in the file.
  uint64_t Offset, Size;
};
static_assert(sizeof(MemoryHandle) <= sizeof(cudaIpcMemHandle_t));

struct Import {
  std::weak_ptr<Allocation> Memory;
  /// It stays mapped until it has been closed as often as opened.
  size_t Opened = 0;
};

struct SharingTable {
  /// By the inode of their file.
  std::map<uint64_t, Import> Imports;
};

} // namespace

static size_t getPageSize() { return sysconf(_SC_PAGESIZE); }

/// Moves the pages of \p Memory into a file, until it is released.
static cudaError_t moveToFile(Allocation &Memory) {
  size_t Offset = uintptr_t(Memory.Start) % getPageSize();
  size_t Bytes = Offset + Memory.Size;
  Bytes += -Bytes % getPageSize();
  char *First = static_cast<char *>(Memory.Start) - Offset;
  auto *Own = static_cast<char *>(weft_buffer_address(Memory.Buffer));
  if (First < Own || First + Bytes > Own + weft_buffer_size(Memory.Buffer))
    return cudaErrorNotSupported;

  std::unique_ptr<SharedFile> File = SharedFile::create(Bytes);
  if (!File)
    return cudaErrorMapBufferObjectFailed;
  std::memcpy(File->data(), First, Bytes);
  if (!File->mapOver(First))
    return cudaErrorMapBufferObjectFailed;
  Memory.File = {File.release(), [First, Bytes](SharedFile *Ended) {
                   // What is allocated there next must not be shared.
                   if (mmap(First, Bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                            0) == MAP_FAILED)
                     std::abort();
                   delete Ended;
                 }};
  return cudaSuccess;
}

cudaError_t api::cudaIpcGetMemHandle(cudaIpcMemHandle_t *Handle,
                                     void *Pointer) {
  if (cudaError_t Error = refuseUnsafeCall())
    return Error;
  std::shared_ptr<Allocation> Memory = findAllocation(Pointer);
  if (!Handle || !Memory || Memory->From != Origin::Call ||
      Memory->Type != cudaMemoryTypeDevice)
    return cudaErrorInvalidValue;
  // A write during the move would be lost.
  if (cudaError_t Error = finishStreams())
    return Error;
  Shared<SharingTable> Lock;
  if (!Memory->File)
    if (cudaError_t Error = moveToFile(*Memory))
      return Error;
  MemoryHandle Made = {Memory->File->getLocator(),
                       uintptr_t(Pointer) % getPageSize(), Memory->Size};
  *Handle = {};
  std::memcpy(Handle, &Made, sizeof(Made));
  return cudaSuccess;
}

cudaError_t api::cudaIpcOpenMemHandle(void **Pointer, cudaIpcMemHandle_t Handle,
                                      unsigned Flags) {
  MemoryHandle Wanted;
  std::memcpy(&Wanted, &Handle, sizeof(Wanted));
  if (!Pointer || Flags > cudaIpcMemLazyEnablePeerAccess)
    return cudaErrorInvalidValue;
  if (Wanted.File.Process == getpid())
    return cudaErrorDeviceUninitialized;

  Shared<SharingTable> Table;
  std::erase_if(Table->Imports, [](const auto &Known) {
    return Known.second.Memory.expired();
  });
  Import &Entry = Table->Imports[Wanted.File.Inode];
  std::shared_ptr<Allocation> Memory = Entry.Memory.lock();
  if (!Memory) {
    std::unique_ptr<SharedFile> File = SharedFile::open(Wanted.File);
    if (!File || Wanted.Offset > Wanted.File.Size ||
        Wanted.Size > Wanted.File.Size - Wanted.Offset)
      return cudaErrorInvalidResourceHandle;
    Memory = adopt(Origin::Imported, cudaMemoryTypeDevice,
                   File->data() + Wanted.Offset, Wanted.Size);
    Memory->File = std::move(File);
    Entry = {Memory};
  }
  ++Entry.Opened;
  return answer(Pointer, Memory->Start);
}

cudaError_t api::cudaIpcCloseMemHandle(void *Pointer) {
  if (cudaError_t Error = refuseUnsafeCall())
    return Error;
  std::shared_ptr<Allocation> Memory = findAllocation(Pointer);
  if (!Memory || Memory->From != Origin::Imported)
    return cudaErrorInvalidValue;
  {
    Shared<SharingTable> Table;
    auto Found = Table->Imports.find(Memory->File->getLocator().Inode);
    if (Found == Table->Imports.end())
      return cudaErrorInvalidValue;
    if (--Found->second.Opened)
      return cudaSuccess;
    Table->Imports.erase(Found);
  }
  setOwned(Memory, false);
  return finishStreams();
}
