//===- LoadedObject.cpp - Machine code in this process --------------------===//

#include "LoadedObject.h"
#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#include "llvm/ExecutionEngine/SectionMemoryManager.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/TargetParser/Host.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::orc;
using namespace weft;

/// Lists the functions of \p Object where perf looks for the names of JIT code.
static void addToPerfMap(MaterializationResponsibility &,
                         const object::ObjectFile &Object,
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

/// Finds what generated code calls in libc, libm and libgcc. ORC's own
/// generator sees only the global scope, which a C host's does not have the
/// last two in.
class ProcessSymbols : public DefinitionGenerator {
  Error tryToGenerate(LookupState &, LookupKind, JITDylib &Dylib,
                      JITDylibLookupFlags,
                      const SymbolLookupSet &Wanted) override {
    SymbolMap Found;
    for (const auto &[Name, Flags] : Wanted)
      if (void *Address = dlsym(RTLD_DEFAULT, (*Name).str().c_str()))
        Found[Name] = {ExecutorAddr::fromPtr(Address),
                       JITSymbolFlags::Exported};
    if (Found.empty())
      return Error::success();
    return Dylib.define(absoluteSymbols(std::move(Found)));
  }
};

std::unique_ptr<RuntimeDyld::MemoryManager>
allocateMemory(const MemoryBuffer &) {
  // One reservation keeps an object's sections within reach of each other.
  return std::make_unique<SectionMemoryManager>(nullptr, /*ReserveAlloc=*/true);
}

/// RuntimeDyld, unlike JITLink, tells gdb when code is unloaded too.
struct Session {
  Session() {
    Process.addGenerator(std::make_unique<ProcessSymbols>());
    ORC.setErrorReporter(
        [](Error Err) { LinkFault = toString(std::move(Err)); });
    DebugLayer.setProcessAllSections(true);
    DebugLayer.registerJITEventListener(
        *JITEventListener::createGDBRegistrationListener());
    if (std::getenv("WEFT_PERF_MAP")) {
      Layer.setNotifyLoaded(addToPerfMap);
      DebugLayer.setNotifyLoaded(addToPerfMap);
    }
  }

  /// Why linking failed, which ORC reports apart from the failed lookup.
  static inline thread_local std::string LinkFault;

  ExecutionSession ORC{cantFail(SelfExecutorProcessControl::Create())};
  RTDyldObjectLinkingLayer Layer{ORC, allocateMemory};
  RTDyldObjectLinkingLayer DebugLayer{ORC, allocateMemory};
  JITDylib &Process = ORC.createBareJITDylib("process");
  std::atomic<uint64_t> ObjectCount = 0;
};

} // namespace

static Session &getSession() {
  // Never destroyed: kernels may still be running while the process exits.
  static Session *Only = new Session;
  return *Only;
}

Expected<std::unique_ptr<LoadedObject>>
LoadedObject::load(StringRef Object, const LoadedObject *Imports,
                   bool Debuggable) {
  Session &S = getSession();
  JITDylib &Dylib = S.ORC.createBareJITDylib(std::to_string(++S.ObjectCount));
  std::unique_ptr<LoadedObject> Result(new LoadedObject(Dylib));
  if (Imports)
    Dylib.addToLinkOrder(Imports->Dylib, JITDylibLookupFlags::MatchAllSymbols);
  Dylib.addToLinkOrder(S.Process);
  ObjectLayer &Layer = Debuggable ? S.DebugLayer : S.Layer;
  if (Error Err = Layer.add(Dylib, MemoryBuffer::getMemBufferCopy(Object)))
    return Err;
  return Result;
}

LoadedObject::~LoadedObject() {
  ExecutionSession &ORC = getSession().ORC;
  consumeError(ORC.removeJITDylib(Dylib));
  ORC.getSymbolStringPool()->clearDeadEntries();
}

Expected<void *> LoadedObject::lookup(StringRef Symbol) const {
  Session::LinkFault.clear();
  ExecutionSession &ORC = getSession().ORC;
  Expected<ExecutorSymbolDef> Found = ORC.lookup(
      makeJITDylibSearchOrder(&Dylib, JITDylibLookupFlags::MatchAllSymbols),
      ORC.intern(Symbol));
  if (Found)
    return Found->getAddress().toPtr<void *>();
  return createStringError(toString(Found.takeError()) + ": " +
                           Session::LinkFault);
}
