//===- Descriptor.cpp - The weft_kernel that an object exports ------------===//
//
// The structs built here mirror weft/kernel.h, field for field.
//
//===----------------------------------------------------------------------===//

#include "weft/IR/Descriptor.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned GPUCodeField = 17;

std::string weft::getDescriptorName(StringRef KernelName) {
  return ("weft_kernel_" + KernelName).str();
}

static void forEachField(KernelSummary &Summary, auto Visit) {
  Visit("weft-summary-flags", Summary.Flags);
  Visit("weft-summary-sub-group-size", Summary.SubGroupSize);
  Visit("weft-summary-local-bytes", Summary.LocalBytes);
  Visit("weft-summary-private-bytes", Summary.PrivateBytes);
  Visit("weft-summary-cost", Summary.Cost);
}

void weft::recordSummary(Function &Kernel, KernelSummary Summary) {
  forEachField(Summary, [&](StringRef Name, uint64_t Field) {
    Kernel.addFnAttr(Name, std::to_string(Field));
  });
}

KernelSummary weft::getRecordedSummary(const Function &Kernel) {
  KernelSummary Summary;
  forEachField(Summary, [&](StringRef Name, auto &Field) {
    Field = Kernel.getFnAttributeAsParsedInteger(Name, Field);
  });
  return Summary;
}

static GlobalVariable *emitPrivate(Module &M, Constant *Init,
                                   const Twine &Name) {
  auto *GV = new GlobalVariable(M, Init->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, Init, Name);
  GV->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return GV;
}

static Constant *emitString(Module &M, StringRef Text) {
  return emitPrivate(M, ConstantDataArray::getString(M.getContext(), Text),
                     "weft.string");
}

static Constant *emitFootprint(Module &M, StringRef Bytes) {
  GlobalVariable *GV = emitPrivate(
      M, ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false),
      "weft.footprint");
  GV->setAlignment(Align(alignof(uint32_t)));
  return GV;
}

static Constant *emitParams(Module &M, ArrayRef<Parameter> Params) {
  IRBuilder<> B(M.getContext());
  if (Params.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  auto Entries = map_to_vector(Params, [&](const Parameter &P) {
    return ConstantStruct::getAnon(
        {emitString(M, P.Name), emitString(M, P.TypeName), B.getInt32(P.Kind),
         B.getInt32(P.Flags), B.getInt32(P.Scalar), B.getInt32(P.Components),
         B.getInt32(P.Offset), B.getInt32(P.Size)});
  });
  auto *Ty = ArrayType::get(Entries.front()->getType(), Entries.size());
  return emitPrivate(M, ConstantArray::get(Ty, Entries), "weft.params");
}

GlobalVariable *weft::emitDescriptor(Module &M, const Signature &Sig,
                                     const KernelSummary &Summary,
                                     const KernelCode &Code) {
  IRBuilder<> B(M.getContext());
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  Size3 Required = Sig.RequiredLocalSize.value_or(Size3{});
  Constant *Init = ConstantStruct::getAnon({
      B.getInt32(WEFT_KERNEL_VERSION),
      B.getInt32(Summary.Flags),
      emitString(M, Sig.Name),
      emitString(M, Sig.Attributes),
      emitParams(M, Sig.Params),
      B.getInt32(Sig.Params.size()),
      B.getInt32(Sig.ArgsSize),
      B.getInt32(Required[0]),
      B.getInt32(Required[1]),
      B.getInt32(Required[2]),
      B.getInt32(Summary.SubGroupSize),
      B.getInt64(Summary.LocalBytes),
      B.getInt64(Summary.PrivateBytes),
      B.getInt64(Summary.Cost),
      Code.Entry ? Code.Entry : Null,
      Code.ArenaSize ? Code.ArenaSize : Null,
      emitString(M, Code.CPUFeatures),
      /*gpu=*/Null,
      /*specialize=*/Null,
      /*specializer_data=*/Null,
      /*tuner=*/Null,
      ConstantDataArray::get(M.getContext(), Code.Step),
      Code.Footprint.empty() ? Null : emitFootprint(M, Code.Footprint),
  });
  auto *GV = new GlobalVariable(M, Init->getType(), /*isConstant=*/true,
                                GlobalValue::ExternalLinkage, Init);
  std::string Name = getDescriptorName(Sig.Name);
  // Host code in the same module may already refer to the descriptor.
  GlobalVariable *Declared = M.getNamedGlobal(Name);
  if (Declared && Declared->isDeclaration()) {
    Declared->replaceAllUsesWith(GV);
    Declared->eraseFromParent();
  }
  GV->setName(Name);
  GV->setAlignment(Align(alignof(weft_kernel)));
  return GV;
}

void weft::attachGPUCode(GlobalVariable &Descriptor, Constant *GPUCode) {
  auto *Old = cast<ConstantStruct>(Descriptor.getInitializer());
  auto Fields = map_to_vector(Old->operands(),
                              [](Value *V) { return cast<Constant>(V); });
  Fields[GPUCodeField] = GPUCode;
  Descriptor.setInitializer(ConstantStruct::get(Old->getType(), Fields));
}
