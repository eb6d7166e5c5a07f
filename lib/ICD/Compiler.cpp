#include "Compiler.h"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <optional>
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

static std::optional<Compiler> load() {
  // RTLD_LOCAL keeps our LLVM apart from any other in the process.
  void *Library = dlopen((ownFolder() + WEFT_COMPILER_FILE).c_str(),
                         RTLD_LAZY | RTLD_LOCAL);
  auto Bind = [&]<typename F>(F &Slot, const char *Name) {
    return Slot = reinterpret_cast<F>(dlsym(Library, Name));
  };
  Compiler Loaded;
#define X(Name) &&Bind(Loaded.Name, "weft_program_" #Name)
  if (Library WEFT_COMPILER_FUNCTIONS(X))
    return Loaded;
#undef X
  std::fprintf(stderr, "weft: cannot load the compiler: %s\n", dlerror());
  return std::nullopt;
}

const Compiler &compiler() {
  static const std::optional<Compiler> Loaded = load();
  require(Loaded.has_value(), CL_COMPILER_NOT_AVAILABLE);
  return *Loaded;
}

} // namespace weft::icd
