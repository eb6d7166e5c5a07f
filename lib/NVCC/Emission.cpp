//===- Emission.cpp - A module as one object, made on all cores -----------===//
//
// Most of a build's time goes to generating the kernels' vector code. So large
// device code is cut into modules that threads compile, and `ld -r` joins their
// objects. The local symbols that they share are global until then.
//
//===----------------------------------------------------------------------===//

#include "Emission.h"
#include "Commands.h"
#include "Parts.h"
#include "weft/Codegen/Backend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/JIT/Isolation.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

static constexpr StringLiteral DeviceAttr = "weft-device";
/// The instructions of a part take about half a second.
static constexpr uint64_t MinPartSize = 8000;

void nvcc::markDeviceFunctions(Module &Device) {
  for (Function &F : Device)
    if (!F.isDeclaration())
      F.addFnAttr(DeviceAttr);
}

static Error writeFile(StringRef Path, StringRef Bytes) {
  return writeToOutput(Path, [&](raw_ostream &OS) {
    OS << Bytes;
    return Error::success();
  });
}

static Error emitWhole(Module &M, const Job &J, StringRef Path) {
  CPUOptions Options;
  Options.CPU = J.CPU;
  Expected<std::string> Code = emitCPUCode(M, Options, CodeKind::Object);
  return Code ? writeFile(Path, *Code) : Code.takeError();
}

static bool isMovable(Function *F) {
  return F->hasFnAttribute(DeviceAttr) && F->hasLocalLinkage() &&
         !F->hasComdat();
}

/// Returns the names of the symbols that were local, one to a line.
static std::string exportLocals(Module &M) {
  std::string Names;
  for (GlobalObject &GO : M.global_objects()) {
    if (!GO.hasLocalLinkage() || GO.hasComdat())
      continue;
    // The assembler would drop a name that begins with `.L`.
    if (GO.hasPrivateLinkage() || !GO.hasName())
      GO.setName("weft.private");
    GO.setLinkage(GlobalValue::ExternalLinkage);
    GO.setVisibility(GlobalValue::HiddenVisibility);
    Names += (GlobalValue::dropLLVMManglingEscape(GO.getName()) + "\n").str();
  }
  return Names;
}

/// Moves \p Functions into a module of their own, and returns its bitcode.
static std::string extract(Module &M, const Part &Functions, const Job &J) {
  std::unique_ptr<Module> Own = copyPart(M, Functions);
  if (!J.Kernels.Debug && !J.Kernels.Check)
    StripDebugInfo(*Own);
  for (Function *F : Functions)
    F->deleteBody();
  return writeBitcode(*Own);
}

static Error emitPart(StringRef Bitcode, const Job &J, StringRef Path) {
  LLVMContext Context;
  logDiagnostics(Context, errs());
  auto Own = parseBitcodeFile({Bitcode, Path}, Context);
  return Own ? emitWhole(**Own, J, Path) : Own.takeError();
}

Error nvcc::emitObject(Module &M, const Job &J, StringRef Path) {
  // Host code may have inline assembly.
  InitializeNativeTargetAsmParser();
  std::vector<Part> Parts = divideIntoParts(
      filter_to_vector(make_pointer_range(M), isMovable), MinPartSize);
  if (Parts.empty())
    return emitWhole(M, J, Path);

  SmallString<128> Scratch;
  if (std::error_code Code = sys::fs::createUniqueDirectory("weft", Scratch))
    return createStringError("cannot create a temporary folder: " +
                             Code.message());
  scope_exit Cleanup([&] { (void)sys::fs::remove_directories(Scratch); });
  auto InScratch = [&](const Twine &Name) {
    return (Scratch + "/" + Name).str();
  };
  std::string Joined = InScratch("joined.o"), Locals = InScratch("locals");
  if (Error Err = writeFile(Locals, exportLocals(M)))
    return Err;

  Arguments Link = {"ld", "-r", "-o", Joined, InScratch("rest.o")};
  std::mutex Lock;
  Error Failures = Error::success();
  DefaultThreadPool Threads;
  auto Start = [&](std::function<Error()> Emit) {
    Threads.async([&, Emit = std::move(Emit)] {
      Error Err = runIsolated(Emit);
      std::lock_guard Guard(Lock);
      Failures = joinErrors(std::move(Failures), std::move(Err));
    });
  };
  for (auto [Index, Functions] : enumerate(Parts))
    Start([&J, Bitcode = extract(M, Functions, J),
           Object = Link.emplace_back(InScratch(Twine(Index) + ".o"))] {
      return emitPart(Bitcode, J, Object);
    });
  Start([&] { return emitWhole(M, J, InScratch("rest.o")); });
  Threads.wait();
  if (Failures)
    return Failures;

  if (Error Err = run(J, Link))
    return Err;
  if (Error Err = run(J, {"objcopy", "--localize-symbols=" + Locals, Joined}))
    return Err;
  auto Bytes = MemoryBuffer::getFile(Joined);
  return Bytes ? writeFile(Path, (*Bytes)->getBuffer())
               : createFileError(Joined, Bytes.getError());
}
