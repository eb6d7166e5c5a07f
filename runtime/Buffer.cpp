#include "Buffer.h"
#include "Arithmetic.h"
#include "Sync.h"
#include "weft/Process/Nesting.h"

#include <map>

using namespace weft::rt;

/// Guards allocations(), and each buffer's mirror and callbacks.
static Mutex BufferLock;

/// The buffers that own their memory, by address.
static std::map<uintptr_t, weft_buffer *> &allocations() {
  static auto &Allocations = *new std::map<uintptr_t, weft_buffer *>;
  return Allocations;
}

[[gnu::constructor(101)]] static void prepareForFork() {
  holdAcrossFork<BufferLock>();
}

/// With a byte to spare, a pointer just past one allocation is not also the
/// start of the next.
static size_t padded(size_t Size) { return saturatingAdd(Size, 1); }

/// The allocation that \p Address points into or just past. Needs the lock.
static weft_buffer *allocationAt(const void *Address) {
  auto It = allocations().upper_bound(uintptr_t(Address));
  if (It == allocations().begin())
    return nullptr;
  auto [Begin, Buffer] = *--It;
  return uintptr_t(Address) - Begin <= Buffer->Size ? Buffer : nullptr;
}

/// A callback may release another buffer, and a slice releases its parent.
void weft_buffer::destroy() {
  weft::Nesting::call([this] { delete this; });
}

weft_buffer::~weft_buffer() {
  for (auto [Callback, Data] : DestroyCallbacks)
    Callback(Data);
  if (OwnsMirror)
    weft_cpu_device()->deallocate(Mirror, Size);
  if (!OwnsAddress)
    return;
  {
    std::lock_guard Guard(BufferLock);
    allocations().erase(uintptr_t(Address));
  }
  Device.deallocate(Address, padded(Size));
}

void weft_buffer::checkRange(size_t Offset, size_t Bytes) const {
  if (Offset > Size || Bytes > Size - Offset)
    fail(WEFT_ERROR_INVALID_VALUE,
         "%zu bytes at offset %zu do not fit in a buffer of %zu bytes", Bytes,
         Offset, Size);
}

std::byte *weft_buffer::hostAddress() {
  weft_device &Host = *weft_cpu_device();
  if (&Device == &Host)
    return Address;
  if (weft_buffer *Root = Parent.get()) {
    while (Root->Parent)
      Root = Root->Parent.get();
    return Root->hostAddress() + (Address - Root->Address);
  }

  std::unique_lock Guard(BufferLock);
  if (Mirror)
    return Mirror;
  Guard.unlock();
  auto *Fresh = static_cast<std::byte *>(Host.allocate(Size));
  Guard.lock();
  if (!Mirror) {
    OwnsMirror = true;
    return Mirror = Fresh;
  }
  Guard.unlock();
  Host.deallocate(Fresh, Size);
  return Mirror;
}

std::pair<uintptr_t, uintptr_t> weft::rt::reachableFrom(const void *Address) {
  std::lock_guard Guard(BufferLock);
  if (weft_buffer *Buffer = allocationAt(Address))
    return {uintptr_t(Buffer->Address),
            uintptr_t(Buffer->Address + Buffer->Size)};
  return {0, UINTPTR_MAX};
}

static Ref<weft_buffer> describe(weft_device *Device, size_t Size) {
  if (!Size)
    fail(WEFT_ERROR_INVALID_VALUE, "a buffer cannot be empty");
  return makeRef<weft_buffer>(required(Device, "device"), Size);
}

static void allocate(weft_buffer &Buffer) {
  Buffer.Address =
      static_cast<std::byte *>(Buffer.Device.allocate(padded(Buffer.Size)));
  Buffer.OwnsAddress = true;
  std::lock_guard Guard(BufferLock);
  allocations()[uintptr_t(Buffer.Address)] = &Buffer;
}

weft_result weft_buffer_create(weft_device *Device, size_t Size,
                               weft_buffer **Result) {
  return guarded([&] {
    required(Result, "buffer");
    Ref<weft_buffer> Buffer = describe(Device, Size);
    allocate(*Buffer);
    *Result = Buffer.leak();
  });
}

weft_result weft_buffer_wrap(weft_device *Device, void *Memory, size_t Size,
                             weft_buffer **Result) {
  return guarded([&] {
    required(Result, "buffer");
    std::byte *Host = &required(static_cast<std::byte *>(Memory), "memory");
    if (Size > UINTPTR_MAX - uintptr_t(Host))
      fail(WEFT_ERROR_INVALID_VALUE, "%zu bytes at %p run past all memory",
           Size, Memory);
    Ref<weft_buffer> Buffer = describe(Device, Size);
    if (Device == weft_cpu_device()) {
      Buffer->Address = Host;
    } else {
      allocate(*Buffer);
      Device->upload(Buffer->Address, Host, Size);
      Buffer->Mirror = Host;
    }
    *Result = Buffer.leak();
  });
}

weft_result weft_buffer_slice(weft_buffer *Parent, size_t Offset, size_t Size,
                              weft_buffer **Result) {
  return guarded([&] {
    required(Result, "buffer");
    required(Parent, "parent").checkRange(Offset, Size);
    Ref<weft_buffer> Buffer = describe(&Parent->Device, Size);
    Buffer->Address = Parent->Address + Offset;
    Buffer->Parent = Ref(Parent);
    *Result = Buffer.leak();
  });
}

weft_buffer *weft_buffer_find(const void *Address) {
  std::lock_guard Guard(BufferLock);
  weft_buffer *Buffer = allocationAt(Address);
  return Buffer && Address != Buffer->Address + Buffer->Size ? Buffer : nullptr;
}

weft_result weft_buffer_on_destroy(weft_buffer *Buffer,
                                   void (*Callback)(void *), void *Data) {
  return guarded([&] {
    required(Callback, "callback");
    std::lock_guard Guard(BufferLock);
    required(Buffer, "buffer").DestroyCallbacks.emplace_front(Callback, Data);
  });
}

void weft_buffer_retain(weft_buffer *Buffer) { retain(Buffer); }
void weft_buffer_release(weft_buffer *Buffer) { release(Buffer); }
size_t weft_buffer_size(const weft_buffer *Buffer) { return Buffer->Size; }
void *weft_buffer_address(const weft_buffer *Buffer) { return Buffer->Address; }

weft_device *weft_buffer_device(const weft_buffer *Buffer) {
  return &Buffer->Device;
}
