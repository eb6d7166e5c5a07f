//===- Parts.cpp - Shares of a module for threads to compile --------------===//

#include "Parts.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

std::vector<Part> nvcc::divideIntoParts(ArrayRef<Function *> Functions,
                                        uint64_t MinSize) {
  constexpr uint64_t MaxParts = 32;
  uint64_t Total = 0;
  for (Function *F : Functions)
    Total += F->getInstructionCount();
  if (Total < 2 * MinSize)
    return {};
  uint64_t PartSize = std::max(MinSize, Total / MaxParts), Filled = PartSize;
  std::vector<Part> Parts;
  for (Function *F : Functions) {
    if (Filled >= PartSize) {
      Parts.emplace_back();
      Filled = 0;
    }
    Parts.back().insert(F);
    Filled += F->getInstructionCount();
  }
  return Parts;
}

std::unique_ptr<Module>
nvcc::copyPart(const Module &M, const Part &Functions,
               function_ref<bool(const GlobalVariable &)> MayCopy) {
  ValueToValueMapTy Map;
  std::unique_ptr<Module> Own = CloneModule(M, Map, [&](const GlobalValue *GV) {
    if (const auto *Variable = dyn_cast<GlobalVariable>(GV))
      return MayCopy && MayCopy(*Variable);
    return Functions.contains(
        dyn_cast<Function>(const_cast<GlobalValue *>(GV)));
  });
  Own->setModuleInlineAsm("");
  for (GlobalObject *GO : to_vector(make_pointer_range(Own->global_objects())))
    if ((GO->isDeclaration() || isa<GlobalVariable>(GO)) && GO->use_empty())
      GO->eraseFromParent();
  return Own;
}
