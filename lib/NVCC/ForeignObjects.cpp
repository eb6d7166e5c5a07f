//===- ForeignObjects.cpp - Objects made with a toolkit's headers ---------===//

#include "ForeignObjects.h"
#include "weft/Frontend/CUDAFrontend.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace weft;

/// Those with WEFT_CUDA_OWN_SYMBOL in cuda_runtime_api.h. A toolkit may add a
/// suffix, such as _v2.
static constexpr StringLiteral OwnFunctions[] = {
    "cudaFuncGetAttributes",
    "cudaGetDeviceProperties",
    "cudaMemAdvise",
    "cudaMemPrefetchAsync",
    "cudaGraphAddDependencies",
    "cudaGraphRemoveDependencies",
    "cudaGraphGetEdges",
    "cudaGraphNodeGetDependencies",
    "cudaGraphNodeGetDependentNodes",
    "cudaStreamUpdateCaptureDependencies"};

Error nvcc::refuseForeignObject(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File || !File->getBinary()->isRelocatableObject())
    return Error::success();
  for (const object::SymbolRef &Symbol : File->getBinary()->symbols()) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
    if (!(Flags & object::SymbolRef::SF_Undefined))
      continue;
    if (Name.starts_with("weft_cuda_register_"))
      return createStringError("'" + Path +
                               "' is from an earlier weft-nvcc; rebuild it");
    if (is_contained(OwnFunctions, Name.split('_').first))
      return createStringError("'" + Path + "' calls " + Name +
                               " as other headers than this release's declare "
                               "it; compile it with -I" +
                               getInstalledPath("lib/weft/cuda/include") +
                               " before any other");
  }
  return Error::success();
}
