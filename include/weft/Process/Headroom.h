//===- Headroom.h - Whether the process has memory to spare -----*- C++ -*-===//
//
// Some code ends the process if an allocation fails: the dynamic loader when it
// makes a thread's variables, and the initializers of LLVM. So Weft asks first.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_PROCESS_HEADROOM_H
#define WEFT_PROCESS_HEADROOM_H

#include <cstddef>
#include <exception>
#include <sys/mman.h>
#include <unistd.h>

namespace weft {

/// Whether the process could map \p Bytes more, and in several pieces: Linux
/// limits the number of mappings too. It touches no page.
inline bool hasHeadroom(size_t Bytes) {
  constexpr size_t Holes = 4;
  size_t Page = getpagesize();
  Bytes += 2 * Holes * Page;
  void *Probe = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Probe == MAP_FAILED)
    return false;
  bool Fits = true;
  for (size_t I = 0; I != Holes && Fits; ++I)
    Fits =
        !mprotect(static_cast<char *>(Probe) + 2 * I * Page, Page, PROT_NONE);
  munmap(Probe, Bytes);
  return Fits;
}

/// Has the loader allocate the calling thread's variables, this library's and
/// those that a `throw` needs. It would otherwise do so at their first use,
/// which may be to report that there is no memory left.
inline void prepareThreadForFailure() {
  static thread_local volatile int Pending = -1;
  if (Pending < 0) [[unlikely]]
    Pending = std::uncaught_exceptions();
}

} // namespace weft

#endif // WEFT_PROCESS_HEADROOM_H
