//===- DeviceCode.cpp - The device side of a CUDA program -----------------===//

#include "DeviceCode.h"
#include "AccessTypes.h"
#include "Batches.h"
#include "Emission.h"
#include "Registration.h"
#include "Supervision.h"
#include "TextureReads.h"
#include "weft/Analysis/CallTree.h"
#include "weft/CPU/Prepare/Variants.h"
#include "weft/Codegen/Backend.h"
#include "weft/IR/Descriptor.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// Each operand is a kernel's name and three sizes. Relocatable objects hold
/// this, and linking their modules concatenates it.
static constexpr StringLiteral RequestsName = "weft.cuda.variants";
/// Each variant takes as long to compile as the kernel itself.
static constexpr size_t MaxVariants = 3;

std::string nvcc::getExportedName(StringRef Kernel) {
  return ("weft_cuda_kernel_" + Kernel).str();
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
      auto *Sizes = mdconst::extract<Constant>(Request->getOperand(1));
      Size3 Block = {};
      for (unsigned D : {0, 1, 2})
        Block[D] =
            cast<ConstantInt>(Sizes->getAggregateElement(D))->getZExtValue();
      if (Request->getOperand(0).equalsStr(Kernel.getName()) &&
          !is_contained(Blocks, Block))
        Blocks.push_back(Block);
    }
  return Blocks;
}

unsigned nvcc::getLaunchBounds(const Function &Kernel) {
  return Kernel.getFnAttributeAsParsedInteger("nvvm.maxntid");
}

/// Whether \p Kernel numbers its threads in x alone, and never asks how many
/// there are. It is then written for one size, as all of CUB's kernels are.
static bool presumesRow(Function &Kernel) {
  return none_of(instructions(Kernel), [](Instruction &I) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    if (!Kind || !hasDimension(*Kind) || I.use_empty())
      return false;
    return Kind == Marker::LocalId
               ? getDimension(cast<CallInst>(I)) > 0
               : Kind != Marker::GroupId && Kind != Marker::NumGroups;
  });
}

static LikelySizes findLikelySizes(Function &Kernel) {
  LikelySizes Likely = {findRequests(Kernel)};
  Likely.AreAll = !Likely.Sizes.empty() && !is_contained(Likely.Sizes, Size3());
  erase(Likely.Sizes, Size3());
  // Smaller sizes beside this one are those of the host's code for other GPUs.
  Size3 Full = {getLaunchBounds(Kernel), 1, 1};
  if (Full[0] && Full[0] <= WEFT_GPU_MAX_BLOCK_THREADS && presumesRow(Kernel) &&
      (Likely.Sizes.empty() || is_contained(Likely.Sizes, Full)))
    return {{Full}, /*AreAll=*/true};
  if (Likely.Sizes.size() > MaxVariants) {
    Likely.Sizes.truncate(MaxVariants);
    Likely.AreAll = false;
  }
  return Likely;
}

/// The names of the functions that use weft_cuda/grid_barrier.h.
static StringSet<> findCooperating(Module &Device) {
  FunctionSet Found;
  if (Function *F = Device.getFunction("_ZN6__weft17__get_cooperationEv"))
    Found.insert(F);
  addCallers(Found);
  return {from_range,
          map_range(Found, [](Function *F) { return F->getName(); })};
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
  StringSet<> Cooperating = findCooperating(Device);
  if (Error Err = prepareKernels(Device, J.Kernels, /*ForGPU=*/false))
    return Err;

  // The names of each descriptor in the pipeline, and for the host.
  std::vector<std::pair<std::string, std::string>> Names;
  for (Function *Kernel : getKernels(Device)) {
    // The runtime reads this in the descriptor.
    if (Cooperating.contains(Kernel->getName()))
      Kernel->addFnAttr("weft-attributes", "cooperative");
    if (J.Kernels.Optimize && !J.Kernels.Check)
      inlineTextureReads(*Kernel);
    LikelySizes Likely = findLikelySizes(*Kernel);
    setLikelySizes(*Kernel, Likely);
    if (J.Verbose && !Likely.Sizes.empty())
      errs() << "weft-nvcc: " << getSignature(*Kernel).Name
             << (Likely.AreAll ? " has" : " may have") << " blocks of "
             << join(map_range(Likely.Sizes, printShape), " or ") << '\n';
    Names.emplace_back(getDescriptorName(getSignature(*Kernel).Name),
                       getExportedName(Kernel->getName()));
  }
  if (Names.empty())
    keepOnlyVariables(Device);

  CPUOptions Options = getCPUOptions(J.Kernels);
  Options.CPU = J.CPU;
  if (Error Err = lowerInBatches(Device, Options, J.Verbose))
    return Err;
  SmallVector<GlobalVariable *> All;
  for (const auto &[Name, Exported] : Names)
    All.emplace_back(Device.getNamedGlobal(Name))->setName(Exported);
  superviseKernels(Device, All);

  // Kernels take `__constant__` memory not to change, but the host writes it.
  for (GlobalVariable &GV : Device.globals())
    if (GV.isExternallyInitialized())
      GV.setConstant(false);
  registerStorage(Device);
  markDeviceFunctions(Device);
  return Error::success();
}
