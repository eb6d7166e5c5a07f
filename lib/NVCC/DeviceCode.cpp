//===- DeviceCode.cpp - The device side of a CUDA program -----------------===//

#include "DeviceCode.h"
#include "AccessTypes.h"
#include "Registration.h"
#include "Supervision.h"
#include "weft/Codegen/Backend.h"
#include "weft/IR/Descriptor.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// Each operand is a kernel's name and three sizes. Relocatable objects hold
/// this, and linking their modules concatenates it.
static constexpr StringLiteral RequestsName = "weft.cuda.variants";
/// Each variant takes as long to compile as the kernel itself.
static constexpr size_t MaxVariants = 3;

std::string nvcc::getVariantsName(StringRef Kernel) {
  return ("weft_cuda_variants_" + Kernel).str();
}

void nvcc::requestVariant(Module &Device, StringRef Kernel, Size3 Block) {
  LLVMContext &Context = Device.getContext();
  Device.getOrInsertNamedMetadata(RequestsName)
      ->addOperand(MDNode::get(
          Context,
          {MDString::get(Context, Kernel),
           ConstantAsMetadata::get(ConstantDataArray::get(Context, Block))}));
}

static SmallVector<Size3> findRequests(const Function &Kernel) {
  SmallVector<Size3> Blocks;
  if (NamedMDNode *Requests =
          Kernel.getParent()->getNamedMetadata(RequestsName))
    for (MDNode *Request : Requests->operands()) {
      auto *Sizes = mdconst::extract<ConstantDataArray>(Request->getOperand(1));
      Size3 Block = {};
      for (unsigned D : {0, 1, 2})
        Block[D] = Sizes->getElementAsInteger(D);
      if (Request->getOperand(0).equalsStr(Kernel.getName()) &&
          !is_contained(Blocks, Block) && Blocks.size() < MaxVariants)
        Blocks.push_back(Block);
    }
  return Blocks;
}

/// Returns the names of the descriptors, that for any block size last.
static Arguments addVariants(Function &Kernel, ArrayRef<Size3> Blocks) {
  Signature General = getSignature(Kernel);
  Arguments Descriptors;
  for (const Size3 &Block : Blocks) {
    Signature Sig = General;
    Sig.RequiredLocalSize = Block;
    Sig.Name += formatv(".{0}x{1}x{2}", Block[0], Block[1], Block[2]).str();
    ValueToValueMapTy Map;
    setSignature(*CloneFunction(&Kernel, Map), Sig);
    Descriptors.push_back(getDescriptorName(Sig.Name));
  }
  // Few launches are left for it, so it is not worth variants of its own.
  if (!Blocks.empty())
    Kernel.addFnAttr(Attribute::Cold);
  Descriptors.push_back(getDescriptorName(General.Name));
  return Descriptors;
}

static void emitTable(Module &M, StringRef Name, const Arguments &Descriptors) {
  auto *Ptr = PointerType::get(M.getContext(), 0);
  SmallVector<Constant *> Entries;
  for (const std::string &Descriptor : Descriptors) {
    GlobalVariable *GV = M.getNamedGlobal(Descriptor);
    GV->setLinkage(GlobalValue::InternalLinkage);
    Entries.push_back(GV);
  }
  Entries.push_back(ConstantPointerNull::get(Ptr));
  auto *Ty = ArrayType::get(Ptr, Entries.size());
  new GlobalVariable(M, Ty, /*isConstant=*/true, GlobalValue::ExternalLinkage,
                     ConstantArray::get(Ty, Entries), Name);
}

/// Without kernels, Normalize does nothing, and the host needs only variables.
static void keepOnlyVariables(Module &M) {
  removeFromUsedLists(M, [](Constant *C) { return isa<Function>(C); });
  for (Function &F : make_early_inc_range(M)) {
    F.replaceAllUsesWith(Constant::getNullValue(F.getType()));
    F.eraseFromParent();
  }
  flattenAddressSpaces(M);
}

/// Has the runtime keep the variables' initial values, for cudaDeviceReset.
static void registerStorage(Module &Device) {
  Registration Registered(Device);
  for (GlobalVariable &GV : Device.globals())
    if (GV.hasInitializer() && !GV.isConstant() && !GV.hasAppendingLinkage())
      Registered.add(
          "weft_cuda_add_storage", &GV,
          {Device.getDataLayout().getTypeAllocSize(GV.getValueType()),
           GV.getInitializer()->isNullValue()});
}

Error nvcc::lowerDeviceCode(Module &Device, const Job &J) {
  if (J.Kernels.Check)
    alignToAccessTypes(Device);
  dropAccessTypes(Device);
  // Traps and assertions call it, and should not cost a kernel its speed.
  if (Function *Fail = Device.getFunction("weft_cuda_fail")) {
    Fail->setOnlyAccessesInaccessibleMemory();
    Fail->setDoesNotThrow();
  }
  if (Error Err = prepareKernels(Device, J.Kernels, /*ForGPU=*/false))
    return Err;

  bool Specialize = J.Kernels.Optimize && !J.Kernels.Check;
  std::vector<std::pair<std::string, Arguments>> Tables;
  for (Function *Kernel : getKernels(Device))
    Tables.emplace_back(getVariantsName(Kernel->getName()),
                        addVariants(*Kernel, Specialize
                                                 ? findRequests(*Kernel)
                                                 : SmallVector<Size3>()));
  if (Tables.empty())
    keepOnlyVariables(Device);

  CPUOptions Options = getCPUOptions(J.Kernels);
  Options.CPU = J.CPU;
  if (Error Err = lowerForCPU(Device, Options))
    return Err;
  SmallVector<GlobalVariable *> All;
  for (const auto &[Name, Descriptors] : Tables) {
    emitTable(Device, Name, Descriptors);
    for (const std::string &Descriptor : Descriptors)
      All.push_back(Device.getNamedGlobal(Descriptor));
  }
  superviseKernels(Device, All);

  // Kernels take `__constant__` memory not to change, but the host writes it.
  for (GlobalVariable &GV : Device.globals())
    if (GV.isExternallyInitialized())
      GV.setConstant(false);
  registerStorage(Device);
  return Error::success();
}
