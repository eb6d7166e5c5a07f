//===- Extents.cpp - The memory that a kernel's memrefs span --------------===//

#include "Extents.h"
#include "KernelNames.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/Format.h"

using namespace mlir;

/// An array with a name, perhaps empty, for each lowered parameter.
constexpr llvm::StringLiteral NamesAttribute = "weft.parameter_names";

static bool mayLeaveMemRef(Operation *Op) {
  return isa<memref::ReinterpretCastOp, memref::ReshapeOp,
             memref::ExtractStridedMetadataOp,
             memref::ExtractAlignedPointerAsIndexOp>(Op) ||
         (isa<UnrealizedConversionCastOp>(Op) &&
          !llvm::all_of(Op->getResultTypes(), llvm::IsaPred<MemRefType>));
}

static SmallVector<Attribute> listNames(gpu::GPUFuncOp Kernel) {
  Builder B(Kernel);
  DataLayout Layout = DataLayout::closest(Kernel);
  SmallVector<Attribute> Names;
  for (Type Param : Kernel.getArgumentTypes()) {
    // The allocated and the aligned pointer, the offset, sizes and strides.
    auto MemRef = dyn_cast<MemRefType>(Param);
    unsigned Aligned = Names.size() + 1;
    Names.append(MemRef ? 3 + 2 * MemRef.getRank() : 1, B.getStringAttr(""));
    if (!MemRef ||
        !isa<IntegerType, IndexType, FloatType, ComplexType, VectorType>(
            MemRef.getElementType()))
      continue;
    // LLVM pads an element, though never past a power of two.
    unsigned Bytes =
        llvm::PowerOf2Ceil(Layout.getTypeSize(MemRef.getElementType()));
    std::string Name;
    llvm::raw_string_ostream(Name) << llvm::format(
        weft::MemRefNameFormat, unsigned(MemRef.getRank()), Bytes, Aligned);
    Names[Aligned] = B.getStringAttr(Name);
  }
  return Names;
}

void weft::noteMemRefs(gpu::GPUModuleOp Module) {
  bool KeepsWithin = true;
  Module.walk([&](Operation *Op) { KeepsWithin &= !mayLeaveMemRef(Op); });
  for (auto Kernel : Module.getOps<gpu::GPUFuncOp>())
    if (KeepsWithin && Kernel.isKernel())
      Kernel->setAttr(NamesAttribute,
                      ArrayAttr::get(Kernel.getContext(), listNames(Kernel)));
}

void weft::nameMemRefs(gpu::GPUModuleOp Lowered, llvm::Module &Translated) {
  for (auto Kernel : Lowered.getOps<FunctionOpInterface>()) {
    auto Names = Kernel->getAttrOfType<ArrayAttr>(NamesAttribute);
    llvm::Function *F = Translated.getFunction(Kernel.getName());
    // The count differs after an unranked memref, or with bare pointers.
    if (Names && F && Names.size() == F->arg_size())
      for (auto [Arg, Name] :
           llvm::zip_equal(F->args(), Names.getAsValueRange<StringAttr>()))
        Arg.setName(Name);
  }
}
