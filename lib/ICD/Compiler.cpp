#include "Compiler.h"
#include "weft/Process/Headroom.h"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

namespace weft::icd {

/// This library's folder, with a final slash. Empty if it is unknown.
static std::string ownFolder() {
  Dl_info Info;
  char Resolved[PATH_MAX];
  if (!dladdr(reinterpret_cast<void *>(&ownFolder), &Info) ||
      !realpath(Info.dli_fname, Resolved))
    return "";
  std::string Path = Resolved;
  return Path.substr(0, Path.rfind('/') + 1);
}

static const Compiler *load() {
  // LLVM's initializers end the process if they run out of memory.
  constexpr size_t LoadedBytes = 256 << 20;
  require(hasHeadroom(LoadedBytes), CL_OUT_OF_HOST_MEMORY);
  auto Loaded = std::make_unique<Compiler>();
  // RTLD_LOCAL keeps our LLVM apart from any other in the process.
  void *Library = dlopen((ownFolder() + WEFT_COMPILER_FILE).c_str(),
                         RTLD_LAZY | RTLD_LOCAL);
  auto Bind = [&]<typename F>(F &Slot, const char *Name) {
    return Slot = reinterpret_cast<F>(dlsym(Library, Name));
  };
#define X(Name) &&Bind(Loaded->Name, "weft_program_" #Name)
  if (Library WEFT_COMPILER_FUNCTIONS(X))
    return Loaded.release();
#undef X
  std::fprintf(stderr, "weft: cannot load the compiler: %s\n", dlerror());
  fail(CL_COMPILER_NOT_AVAILABLE);
}

const Compiler &compiler() {
  static std::atomic<const Compiler *> Usable;
  if (const Compiler *Known = Usable)
    return *Known;
  const Compiler &Loaded = makeOnce([] { return load(); });
  // A fork() that has waited for the loading began too early to know of the
  // compiler's own delays. This lets it pass before the compiler starts.
  ForkDelay Turn;
  return *(Usable = &Loaded);
}

} // namespace weft::icd
