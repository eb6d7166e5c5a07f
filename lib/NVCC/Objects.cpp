//===- Objects.cpp - Objects that hold a CUDA program's code --------------===//

#include "Objects.h"
#include "Commands.h"
#include "DeviceCode.h"
#include "HostCode.h"
#include "Repairs.h"
#include "weft/Driver/Backend.h"
#include "weft/Driver/Diagnostics.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// The section with a relocatable object's bitcode. It is Clang's, before any
/// pass of Weft's. A later format gets another name.
static constexpr StringLiteral BitcodeSection = ".weft.cuda.v1";
/// A section that marks the result of linkDeviceCode.
static constexpr StringLiteral LinkedSection = ".weft.cuda.linked";
/// The one symbol of device code that the whole process shares.
static constexpr StringLiteral DeviceErrorName = "weft_cuda_device_error";
/// Clang stops after 20 errors, and one repair can uncover the need of another.
static constexpr unsigned MaxRounds = 10;

static Error writeObject(Module &M, const Job &J, StringRef Path) {
  // Host code may have inline assembly.
  InitializeNativeTargetAsmParser();
  CPUOptions Options;
  Options.CPU = J.CPU;
  Expected<std::string> Code = emitCPUCode(M, Options, CodeKind::Object);
  if (!Code)
    return Code.takeError();
  return writeToOutput(Path, [&](raw_ostream &OS) {
    OS << *Code;
    return Error::success();
  });
}

/// Moves lowered device code into \p Host, where no other object sees it.
static Error merge(Module &Host, std::unique_ptr<Module> Device) {
  Device->setTargetTriple(Host.getTargetTriple());
  Device->setDataLayout(Host.getDataLayout());
  // The host's flags decide, unless only the device has debug info.
  if (NamedMDNode *Flags = Device->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  if (!Device->debug_compile_units().empty() &&
      !Host.getModuleFlag("Debug Info Version"))
    Host.addModuleFlag(Module::Warning, "Debug Info Version",
                       DEBUG_METADATA_VERSION);

  SmallVector<std::string> Exported;
  for (GlobalVariable &GV : Device->globals()) {
    if (GV.isDeclaration() || GV.hasLocalLinkage() ||
        GV.hasAppendingLinkage() || GV.getName() == DeviceErrorName)
      continue;
    // What the host does not refer to may share a name with one of its own.
    GlobalValue *OnHost = Host.getNamedValue(GV.getName());
    GV.setComdat(nullptr);
    if (OnHost && OnHost->isDeclaration())
      Exported.push_back(GV.getName().str());
    else
      GV.setLinkage(GlobalValue::InternalLinkage);
  }
  if (Linker::linkModules(Host, std::move(Device)))
    return make_error<LoggedError>();
  for (const std::string &Name : Exported)
    Host.getNamedValue(Name)->setLinkage(GlobalValue::InternalLinkage);
  return Error::success();
}

namespace {
struct Sides {
  std::unique_ptr<Module> Host, Device;
  std::string HostLog, DeviceLog;
};
} // namespace

static Error readSides(const Job &J, const Input &In, StringRef Object,
                       const Repairs &Repaired, LLVMContext &Context,
                       Sides &Read) {
  ClangJob HostJob, DeviceJob;
  for (auto [Clang, Side] : {std::pair(&HostJob, CUDASide::Host),
                             std::pair(&DeviceJob, CUDASide::Device)}) {
    Arguments Command = getCompileCommand(J, In, Side, Object);
    Repaired.applyTo(Command);
    announce(J, Command);
    if (Error Err = Clang->start(std::move(Command), In.Path))
      return Err;
  }
  raw_string_ostream HostLog(Read.HostLog), DeviceLog(Read.DeviceLog);
  Error Err = DeviceJob.finish(Context, DeviceLog).moveInto(Read.Device);
  return joinErrors(std::move(Err),
                    HostJob.finish(Context, HostLog).moveInto(Read.Host));
}

static Expected<Sides> readAndRepair(const Job &J, const Input &In,
                                     StringRef Object, LLVMContext &Context) {
  Repairs Repaired;
  for (unsigned Round = 1;; ++Round) {
    Sides Read;
    Error Err = readSides(J, In, Object, Repaired, Context, Read);
    if (Err && Round != MaxRounds) {
      Expected<bool> Changed = Repaired.add(Read.DeviceLog + Read.HostLog);
      if (!Changed) {
        Err = joinErrors(std::move(Err), Changed.takeError());
      } else if (*Changed) {
        consumeError(std::move(Err));
        continue;
      }
    }
    // Both sides parse all of the file, and would say most things twice.
    errs() << (Read.Device ? Read.HostLog : Read.DeviceLog);
    if (Err)
      return Err;
    return Read;
  }
}

Error nvcc::compileCUDAFile(const Job &J, const Input &In, StringRef Object) {
  LLVMContext Context;
  logDiagnostics(Context, errs());
  Expected<Sides> Read = readAndRepair(J, In, Object, Context);
  if (!Read)
    return Read.takeError();
  Module &Host = *Read->Host, &Device = *Read->Device;

  connectSides(Host, Device);
  if (J.Relocatable) {
    embedBufferInModule(Host, {writeBitcode(Device), ""}, BitcodeSection);
  } else {
    if (Error Err = lowerDeviceCode(Device, J))
      return Err;
    if (Error Err = merge(Host, std::move(Read->Device)))
      return Err;
  }
  return writeObject(Host, J, Object);
}

namespace {

/// Gathers the device code of objects and archives.
struct DeviceLinker {
  Error add(MemoryBufferRef File);

  LLVMContext &Context;
  std::unique_ptr<Module> Linked;
  bool IsDone = false;
};

} // namespace

Error DeviceLinker::add(MemoryBufferRef File) {
  auto Binary = object::createBinary(File);
  if (!Binary) {
    // The host's linker may know what it is, or else will complain.
    consumeError(Binary.takeError());
    return Error::success();
  }
  if (auto *Archive = dyn_cast<object::Archive>(Binary->get())) {
    Error Walk = Error::success();
    for (const object::Archive::Child &Member : Archive->children(Walk)) {
      Expected<MemoryBufferRef> Bytes = Member.getMemoryBufferRef();
      if (Error Err = Bytes ? add(*Bytes) : Bytes.takeError())
        return joinErrors(std::move(Err), std::move(Walk));
    }
    return Walk;
  }
  auto *Object = dyn_cast<object::ObjectFile>(Binary->get());
  if (!Object)
    return Error::success();
  for (const object::SectionRef &Section : Object->sections()) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    IsDone |= Name == LinkedSection;
    if (Name != BitcodeSection)
      continue;
    Expected<StringRef> Bitcode = Section.getContents();
    if (!Bitcode)
      return Bitcode.takeError();
    auto Part = readIR({*Bitcode, File.getBufferIdentifier()}, Context);
    if (!Part)
      return Part.takeError();
    if (!Linked)
      Linked = std::move(*Part);
    else if (Linker::linkModules(*Linked, std::move(*Part)))
      return make_error<LoggedError>();
  }
  return Error::success();
}

Expected<bool> nvcc::linkDeviceCode(const Job &J, const Arguments &Files,
                                    StringRef Object) {
  LLVMContext Context;
  logDiagnostics(Context, errs());
  DeviceLinker Gathered = {Context};
  for (const std::string &Path : Files) {
    auto File = MemoryBuffer::getFile(Path);
    if (!File)
      return createFileError(Path, File.getError());
    if (Error Err = Gathered.add(**File))
      return Err;
  }

  std::unique_ptr<Module> M = std::move(Gathered.Linked);
  bool HasCode = M && !Gathered.IsDone;
  if (HasCode) {
    if (Error Err = lowerDeviceCode(*M, J))
      return Err;
    embedBufferInModule(*M, {"linked", ""}, LinkedSection);
  } else {
    M = std::make_unique<Module>("empty", Context);
  }
  if (Error Err = writeObject(*M, J, Object))
    return Err;
  return HasCode;
}
