//===- Discovery.cpp - The one runtime of a process -----------------------===//
//
// A process may hold many copies of the runtime: in the program, in
// libweft-cudart.so, and in libraries that were linked with the archive. All
// use the copy that was loaded first.
//
// Symbols cannot find that one, since a program exports none, and a library
// that is opened with RTLD_LOCAL shows its own to nobody. So each copy has an
// ELF note, which the loader maps and lists for all.
//
//===----------------------------------------------------------------------===//

#include "Discovery.h"
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <span>
#include <string>

using namespace weft::cuda;

static constexpr char NoteOwner[] = "WeftCUDA";
static constexpr char HasEarlierCode[] =
    "this process has CUDA code from an earlier weft-nvcc";

// The note holds the distance to the function, which needs no relocation.
// Copies from other releases read it, so its form must never change.
asm(R"(
  .pushsection .note.weft.cuda, "a", %note
  .balign 4
  .long 9, 4, 1
  .asciz "WeftCUDA"
  .balign 4
  .long weft_cuda_find_own_function - .
  .popsection
)");

namespace {
using Finder = decltype(&weft_cuda_find_own_function);

struct Copy {
  Finder Find = nullptr;
  /// Empty for the program.
  std::string File;
};
} // namespace

static Finder searchNotes(const char *Notes, size_t Size, size_t Alignment) {
  auto Pad = [&](size_t Offset) { return Offset + -Offset % Alignment; };
  for (size_t At = 0; At + sizeof(ElfW(Nhdr)) <= Size;) {
    const auto &Header = *reinterpret_cast<const ElfW(Nhdr) *>(Notes + At);
    size_t Owner = At + sizeof(Header), Value = Pad(Owner + Header.n_namesz);
    At = Pad(Value + Header.n_descsz);
    if (At <= Size && Header.n_namesz == sizeof(NoteOwner) &&
        std::memcmp(Notes + Owner, NoteOwner, sizeof(NoteOwner)) == 0) {
      const auto *Distance = reinterpret_cast<const int32_t *>(Notes + Value);
      return reinterpret_cast<Finder>(uintptr_t(Distance) + *Distance);
    }
  }
  return nullptr;
}

static Copy findFirstCopy() {
  auto Search = [](dl_phdr_info *Object, size_t, void *Result) {
    for (const auto &Segment : std::span(Object->dlpi_phdr, Object->dlpi_phnum))
      if (Segment.p_type == PT_NOTE)
        if (Finder Find = searchNotes(
                reinterpret_cast<char *>(Object->dlpi_addr + Segment.p_vaddr),
                Segment.p_memsz, Segment.p_align == 8 ? 8 : 4)) {
          *static_cast<Copy *>(Result) = {Find, Object->dlpi_name};
          return 1;
        }
    return 0;
  };
  // A linker script may have dropped the notes.
  Copy First = {weft_cuda_find_own_function};
  dl_iterate_phdr(Search, &First);
  return First;
}

/// The first copy has threads and everybody's state, so it must never be
/// unloaded. That also keeps it the first.
static Finder keepFirstCopy() {
  for (Copy First = findFirstCopy();;) {
    if (!First.File.empty())
      dlopen(First.File.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    // Another thread may have closed it meanwhile.
    Copy Again = findFirstCopy();
    if (Again.Find == First.Find)
      return First.Find;
    First = Again;
  }
}

[[noreturn]] static void refuseMixture(const std::string &Why) {
  std::fprintf(stderr,
               "weft: %s; rebuild all its objects and libraries with one "
               "release of Weft\n",
               Why.c_str());
  std::abort();
}

// Code from the first release registers itself by these names. Its libraries
// have a runtime without a note, so that kernels would go to one runtime and
// their launches to the other.
extern "C" {
[[gnu::visibility("default")]] void weft_cuda_register_kernel() {
  refuseMixture(HasEarlierCode);
}
[[gnu::visibility("default"), gnu::alias("weft_cuda_register_kernel")]] void
weft_cuda_register_variable();
}

/// Whether such a library's functions hide those above, which are one.
static bool isHiddenByFirstRelease() {
  bool Differ = dlsym(RTLD_DEFAULT, "weft_cuda_register_kernel") !=
                dlsym(RTLD_DEFAULT, "weft_cuda_register_variable");
  dlerror();
  return Differ;
}

AnyFunction weft::cuda::findFunction(const char *Name) {
  // No lock: the caller may be a constructor, which holds the loader's.
  static std::atomic<Finder> Find;
  if (!Find) {
    if (isHiddenByFirstRelease())
      refuseMixture(HasEarlierCode);
    Find = keepFirstCopy();
  }
  if (AnyFunction Found = Find.load()(Name))
    return Found;
  refuseMixture(
      std::string("the CUDA runtime that this process loaded first has no ") +
      Name);
}
