//===- LoadedObject.cpp - Machine code in this process --------------------===//

#include "LoadedObject.h"
#include "ObjectMemory.h"
#include "weft/Process/Fork.h"
#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/Object/SymbolSize.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace weft;

/// Lists the functions of \p Object where perf looks for the names of JIT code.
static void addToPerfMap(const object::ObjectFile &Object,
                         const RuntimeDyld::LoadedObjectInfo &Loaded) {
  std::string Path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  int FD = open(Path.c_str(),
                O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (FD < 0)
    return;
  for (auto [Symbol, Size] : object::computeSymbolSizes(Object)) {
    auto Section = expectedToOptional(Symbol.getSection());
    auto Name = expectedToOptional(Symbol.getName());
    auto Offset = expectedToOptional(Symbol.getValue());
    if (Size && Name && Offset && Section && *Section != Object.section_end() &&
        (*Section)->isText())
      dprintf(FD, "%" PRIx64 " %" PRIx64 " %s\n",
              Loaded.getSectionLoadAddress(**Section) + *Offset, Size,
              Name->str().c_str());
  }
  close(FD);
}

namespace {

/// Finds what generated code uses of its program, and of libc, libm and libgcc.
/// LLVM's own search sees only the global scope, which a C host's does not have
/// the last two in.
class Resolver final : public LegacyJITSymbolResolver {
public:
  explicit Resolver(const LoadedObject *Imports) : Imports(Imports) {}

  JITSymbol findSymbolInLogicalDylib(const std::string &) override {
    return nullptr;
  }
  JITSymbol findSymbol(const std::string &Name) override {
    void *Address = Imports ? Imports->lookup(Name) : nullptr;
    if (!Address)
      Address = dlsym(RTLD_DEFAULT, Name.c_str());
    if (!Address)
      return nullptr;
    return {uintptr_t(Address), JITSymbolFlags::Exported};
  }

private:
  const LoadedObject *Imports;
};

} // namespace

Expected<std::unique_ptr<LoadedObject>>
LoadedObject::load(StringRef Object, const LoadedObject *Imports,
                   bool Debuggable) {
  auto File = object::ObjectFile::createObjectFile({Object, "kernel"});
  if (!File)
    return File.takeError();
  std::unique_ptr<LoadedObject> Result(new LoadedObject);
  Resolver Others(Imports);
  // RuntimeDyld, unlike JITLink, tells gdb when code is unloaded too.
  RuntimeDyld Linker(*Result->Memory, Others);
  Linker.setProcessAllSections(Debuggable);
  auto Sections = Linker.loadObject(**File);
  if (!Linker.hasError())
    Linker.resolveRelocations();
  if (Linker.hasError())
    return createStringError("cannot link the kernel: " +
                             Linker.getErrorString());
  Linker.registerEHFrames();
  if (std::string Cause; Result->Memory->finalizeMemory(&Cause))
    return createStringError("cannot make the kernel executable: " + Cause);
  for (const auto &[Name, Symbol] : Linker.getSymbolTable())
    Result->Symbols[Name] = reinterpret_cast<void *>(Symbol.getAddress());

  // Only the first load, which a launch waits for, may read the environment.
  static const bool HasPerfMap = std::getenv("WEFT_PERF_MAP");
  if (HasPerfMap)
    addToPerfMap(**File, *Sections);
  if ((Result->IsKnownToDebugger = Debuggable))
    JITEventListener::createGDBRegistrationListener()->notifyObjectLoaded(
        uintptr_t(Result.get()), **File, *Sections);
  return Result;
}

LoadedObject::LoadedObject() : Memory(std::make_unique<ObjectMemory>()) {}

LoadedObject::~LoadedObject() {
  // The debugger's list and the unwinder's each have a lock.
  ForkDelay Delay;
  if (IsKnownToDebugger)
    JITEventListener::createGDBRegistrationListener()->notifyFreeingObject(
        uintptr_t(this));
  Memory.reset();
}
