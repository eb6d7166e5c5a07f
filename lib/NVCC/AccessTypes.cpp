//===- AccessTypes.cpp - The alignment that an access's type needs --------===//

#include "AccessTypes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace weft;

/// A tag is (base type, access type, ...), and a type (parent, size, name,
/// ...).
static Align getNeededAlignment(const Instruction &I) {
  static const Regex Vector(
      "^_ZTS[0-9]+(u?(char|short|int|long|longlong)|float|double)[24]$");
  const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
  // A member's alignment is its struct's business, which may be packed.
  if (!Tag || Tag->getOperand(0) != Tag->getOperand(1))
    return {};
  const auto *Type = cast<MDNode>(Tag->getOperand(1));
  uint64_t Size =
      mdconst::extract<ConstantInt>(Type->getOperand(1))->getZExtValue();
  if (!isPowerOf2_64(Size) ||
      (isa<MemTransferInst>(I) &&
       !Vector.match(cast<MDString>(Type->getOperand(2))->getString())))
    return {};
  return Align(std::min<uint64_t>(Size, 16));
}

void nvcc::alignToAccessTypes(Module &Device) {
  for (Function &F : Device)
    for (Instruction &I : instructions(F)) {
      if (auto *Copy = dyn_cast<MemTransferInst>(&I)) {
        Align Needed = getNeededAlignment(I);
        Copy->setDestAlignment(
            std::max(Needed, Copy->getDestAlign().valueOrOne()));
        Copy->setSourceAlignment(
            std::max(Needed, Copy->getSourceAlign().valueOrOne()));
      } else if (isa<LoadInst, StoreInst>(I)) {
        setLoadStoreAlignment(
            &I, std::max(getNeededAlignment(I), getLoadStoreAlignment(&I)));
      }
    }
}

void nvcc::dropAccessTypes(Module &Device) {
  for (Function &F : Device)
    for (Instruction &I : instructions(F))
      for (unsigned Kind : {LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct})
        I.setMetadata(Kind, nullptr);
}
