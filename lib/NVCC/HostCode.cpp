//===- HostCode.cpp - The host side of a CUDA program ---------------------===//

#include "HostCode.h"
#include "BlockSizes.h"
#include "DeviceCode.h"
#include "Registration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

namespace {
/// A kernel or variable that both sides have.
struct Counterparts {
  GlobalObject *OnHost;
  GlobalValue *OnDevice;
};
} // namespace

/// Reads Clang's calls of \p Registrar, which pass the host's object and the
/// name of the device's.
static SmallVector<Counterparts> findRegistered(Module &Host, Module &Device,
                                                StringRef Registrar) {
  SmallVector<Counterparts> Found;
  if (Function *F = Host.getFunction(Registrar))
    for (User *U : F->users()) {
      auto *Call = cast<CallBase>(U);
      StringRef Name;
      getConstantStringInfo(Call->getArgOperand(2), Name);
      GlobalValue *OnDevice = Device.getNamedValue(Name);
      if (OnDevice && !OnDevice->isDeclaration())
        Found.push_back({cast<GlobalObject>(Call->getArgOperand(1)), OnDevice});
    }
  return Found;
}

/// Clang leaves an `extern` variable to the file that defines it, but the
/// linker may find no reason to take that file from its archive.
static SmallVector<Counterparts> findExternVariables(Module &Host,
                                                     Module &Device) {
  SmallVector<Counterparts> Found;
  for (GlobalVariable &Variable : Device.globals())
    if (GlobalVariable *Shadow = Host.getNamedGlobal(Variable.getName());
        Shadow && Variable.isDeclaration() && Variable.hasExternalLinkage() &&
        Variable.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED &&
        !Variable.getName().starts_with("_ZL"))
      Found.push_back({Shadow, &Variable});
  return Found;
}

/// Makes \p Shadow, the host's stand-in for a variable, the variable itself.
static void shareVariable(GlobalVariable &Shadow, GlobalValue &Variable) {
  Shadow.setInitializer(nullptr);
  Shadow.setComdat(nullptr);
  Shadow.setConstant(false);
  Shadow.setLinkage(GlobalValue::ExternalLinkage);
  Shadow.setDSOLocal(false);
  Shadow.setName(Variable.getName());
  if (Variable.isDiscardableIfUnused())
    Variable.setLinkage(GlobalValue::WeakODRLinkage);
}

/// In relocatable code, Clang renames a static variable once it sees the host
/// use it, and leaves earlier uses with a declaration of the old name.
static void resolveOldName(GlobalValue &Variable) {
  StringRef OldName = Variable.getName().split("__static__").first;
  GlobalValue *Old = Variable.getParent()->getNamedValue(OldName);
  if (Old && Old != &Variable && Old->isDeclaration()) {
    Old->replaceAllUsesWith(&Variable);
    Old->eraseFromParent();
  }
}

/// On the device, a texture or surface reference is the object that the runtime
/// stores in it. Clang copies one as if it were a GPU's opaque handle.
static void loadReferences(Module &Device) {
  for (Function &F : make_early_inc_range(Device)) {
    if (F.getIntrinsicID() != Intrinsic::nvvm_texsurf_handle_internal)
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(U);
      Call->replaceAllUsesWith(IRBuilder<>(Call).CreateLoad(
          Call->getType(), Call->getArgOperand(0)));
      Call->eraseFromParent();
    }
    F.eraseFromParent();
  }
}

/// Returns the host's declaration of \p Reference. \p Settings is the host's
/// own variable of that name.
static Constant *exportReference(GlobalVariable &Settings,
                                 GlobalVariable &Reference) {
  Module &Host = *Settings.getParent();
  Settings.setName(Settings.getName() + ".settings");
  if (Reference.hasLocalLinkage()) {
    Reference.setName(Reference.getName() + "." +
                      utohexstr(xxh3_64bits(Host.getSourceFileName())));
    Reference.setLinkage(GlobalValue::ExternalLinkage);
  }
  Reference.setInitializer(Constant::getNullValue(Reference.getValueType()));
  Reference.setExternallyInitialized(true);
  Reference.setAlignment(Align(sizeof(uint64_t)));
  return Host.getOrInsertGlobal(Reference.getName(), Reference.getValueType());
}

/// Reads the annotations that `__managed__` leaves.
static SmallPtrSet<Value *, 4> findManaged(const Module &Host) {
  SmallPtrSet<Value *, 4> Managed;
  if (const auto *List = Host.getNamedGlobal("llvm.global.annotations"))
    for (Value *Entry : List->getInitializer()->operands())
      if (StringRef Text;
          getConstantStringInfo(cast<User>(Entry)->getOperand(1), Text) &&
          Text == "weft.cuda.managed")
        Managed.insert(cast<User>(Entry)->getOperand(0));
  return Managed;
}

static void requestVariants(Function &Kernel, const KnownLaunch &Launch) {
  unsigned Most = getLaunchBounds(Kernel);
  if (!Most || Launch.Block[0] * Launch.Block[1] * Launch.Block[2] <= Most)
    requestVariant(*Kernel.getParent(), Kernel.getName(), Launch.Block);
}

static void eraseRegistration(Function &Constructor) {
  Module &Host = *Constructor.getParent();
  transformGlobalCtors(Host, [&](Constant *Entry) {
    return Entry->getOperand(1) == &Constructor ? nullptr : Entry;
  });
  Constructor.removeDeadConstantUsers();
  Constructor.eraseFromParent();
  for (StringRef Name : {"__cuda_module_dtor", "__cuda_register_globals"})
    if (Function *F = Host.getFunction(Name))
      F->eraseFromParent();
}

void nvcc::connectSides(Module &Host, Module &Device, unsigned Arch) {
  loadReferences(Device);
  Function *Constructor = Host.getFunction("__cuda_module_ctor");
  if (!Constructor)
    return;
  auto Kernels = findRegistered(Host, Device, "__cudaRegisterFunction");
  auto Variables = findRegistered(Host, Device, "__cudaRegisterVar");
  auto References = findRegistered(Host, Device, "__cudaRegisterTexture");
  References.append(findRegistered(Host, Device, "__cudaRegisterSurface"));
  Variables.append(findExternVariables(Host, Device));
  for (const KnownLaunch &Launch : findKnownLaunches(Host))
    for (const Counterparts &Kernel : Kernels)
      if (Kernel.OnHost->getName() == Launch.Stub)
        requestVariants(cast<Function>(*Kernel.OnDevice), Launch);

  eraseRegistration(*Constructor);
  Registration Registered(Host);
  for (auto [Stub, Kernel] : Kernels) {
    // Another library may have a kernel of this name, with other code.
    if (Stub->hasDefaultVisibility() && !Stub->hasLocalLinkage())
      Stub->setVisibility(GlobalValue::ProtectedVisibility);
    Value *Code = Host.getOrInsertGlobal(getExportedName(Kernel->getName()),
                                         Stub->getType());
    Registered.add("weft_cuda_add_kernel", {Stub, Code},
                   {getLaunchBounds(cast<Function>(*Kernel)), Arch});
  }
  for (auto [Settings, Reference] : References)
    Registered.add(
        "weft_cuda_add_reference",
        {Settings, exportReference(*cast<GlobalVariable>(Settings),
                                   *cast<GlobalVariable>(Reference))},
        {});
  SmallPtrSet<Value *, 4> Managed = findManaged(Host);
  for (auto [Shadow, Variable] : Variables) {
    resolveOldName(*Variable);
    shareVariable(*cast<GlobalVariable>(Shadow), *Variable);
    Registered.add(
        "weft_cuda_add_variable", Shadow,
        {Host.getDataLayout().getTypeAllocSize(Shadow->getValueType()),
         Managed.contains(Shadow)});
  }
}
