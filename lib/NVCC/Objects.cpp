//===- Objects.cpp - Objects that hold a CUDA program's code --------------===//

#include "Objects.h"
#include "Commands.h"
#include "DeviceCode.h"
#include "Emission.h"
#include "HostCode.h"
#include "weft/Codegen/Backend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/Frontend/Frontend.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// The section with a relocatable object's bitcode. It is Clang's, before any
/// pass of Weft's. A later format gets another name.
static constexpr StringLiteral BitcodeSection = ".weft.cuda.v1";
/// A section that marks the result of linkDeviceCode.
static constexpr StringLiteral LinkedSection = ".weft.cuda.linked";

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
    if (GV.isDeclaration() || GV.hasLocalLinkage() || GV.hasAppendingLinkage())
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
};
} // namespace

static Expected<Sides> readSides(const Job &J, const Input &In,
                                 StringRef Object, LLVMContext &Context) {
  Arguments Commands[] = {getCompileCommand(J, In, CUDASide::Device, Object),
                          getCompileCommand(J, In, CUDASide::Host, Object)};
  for (const Arguments &Command : Commands)
    announce(J, Command);
  auto Read = runClang(Commands, Context, errs());
  if (!Read)
    return Read.takeError();
  return Sides{std::move(Read->back()), std::move(Read->front())};
}

Error nvcc::compileCUDAFile(const Job &J, const Input &In, StringRef Object) {
  LLVMContext Context;
  logDiagnostics(Context, errs());
  Expected<Sides> Read = readSides(J, In, Object, Context);
  if (!Read)
    return Read.takeError();
  Module &Host = *Read->Host, &Device = *Read->Device;

  connectSides(Host, Device, J.Arch);
  if (J.Relocatable) {
    embedBufferInModule(Host, {writeBitcode(Device), ""}, BitcodeSection);
  } else {
    if (Error Err = lowerDeviceCode(Device, J))
      return Err;
    if (Error Err = merge(Host, std::move(Read->Device)))
      return Err;
  }
  return emitObject(Host, J, Object);
}

namespace {

/// Gathers the device code of objects and archives.
struct DeviceLinker {
  Error add(MemoryBufferRef File);
  void addSymbols(const object::ObjectFile &Object);
  void hideUnwanted(Module &Lowered) const;

  LLVMContext &Context;
  std::unique_ptr<Module> Linked;
  bool IsDone = false;
  /// The symbols of the objects' host code.
  StringSet<> Defined, Undefined;
};

} // namespace

void DeviceLinker::addSymbols(const object::ObjectFile &Object) {
  for (const object::SymbolRef &Symbol : Object.symbols()) {
    uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
    if (Flags & object::SymbolRef::SF_Global)
      (Flags & object::SymbolRef::SF_Undefined ? Undefined : Defined)
          .insert(expectedToOptional(Symbol.getName()).value_or(""));
  }
}

/// Both sides may have a constant or a function of one name, and so may another
/// library. Only host code of this one gets to see what it lacks.
void DeviceLinker::hideUnwanted(Module &Lowered) const {
  for (GlobalObject &GO : Lowered.global_objects()) {
    if (GO.isDeclaration() || GO.hasLocalLinkage() || GO.hasAppendingLinkage())
      continue;
    GO.setComdat(nullptr);
    if (isa<GlobalVariable>(GO) && Undefined.contains(GO.getName()) &&
        !Defined.contains(GO.getName()))
      GO.setVisibility(GlobalValue::HiddenVisibility);
    else
      GO.setLinkage(GlobalValue::InternalLinkage);
  }
}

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
    addSymbols(*Object);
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
    Gathered.hideUnwanted(*M);
    embedBufferInModule(*M, {"linked", ""}, LinkedSection);
  } else {
    M = std::make_unique<Module>("empty", Context);
  }
  if (Error Err = emitObject(*M, J, Object))
    return Err;
  return HasCode;
}
