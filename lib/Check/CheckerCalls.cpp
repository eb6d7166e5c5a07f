//===- CheckerCalls.cpp - A kernel's view of its weft_checker -------------===//

#include "CheckerCalls.h"
#include "weft/IR/Markers.h"
#include "weft/check.h"
#include "weft/kernel.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

static Value *loadMember(IRBuilderBase &B, Type *Ty, Value *Struct,
                         size_t Offset) {
  LoadInst *Load = B.CreateLoad(Ty, B.CreatePtrAdd(Struct, B.getInt64(Offset)));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

CheckerCalls::CheckerCalls(Function &Kernel) : M(*Kernel.getParent()) {
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Geometry = createMarker(B, Marker::Geometry);
  Checker =
      loadMember(B, B.getPtrTy(), Geometry, offsetof(weft_geometry, checker));
  Item = PrologueEnd = createMarker(B, Marker::LocalLinearId);
}

Constant *CheckerCalls::getString(const Twine &Text) {
  std::string Key = Text.str();
  Constant *&String = Strings[Key];
  if (!String)
    String = IRBuilder<>(M.getContext())
                 .CreateGlobalString(Key, "weft.check.text", 0, &M);
  return String;
}

/// The source lines of \p I and of the calls that it was inlined through.
static SmallVector<std::string> getLocations(const Instruction &I) {
  SmallVector<std::string> Locations;
  const DISubprogram *Callee = nullptr;
  for (const DILocation *L = I.getDebugLoc(); L; L = L->getInlinedAt()) {
    // Clang splits a kernel into a stub and a body, both of the same line.
    const DISubprogram *Caller = L->getScope()->getSubprogram();
    bool IsStub = Callee && !L->getInlinedAt() &&
                  Callee->getFile() == Caller->getFile() &&
                  Callee->getLine() == Caller->getLine();
    if (L->getLine() && !IsStub)
      Locations.push_back(formatv("{0}:{1}:{2}", L->getFilename(), L->getLine(),
                                  L->getColumn()));
    Callee = Caller;
  }
  return Locations;
}

Constant *CheckerCalls::createSite(const Instruction &At, unsigned Flags,
                                   unsigned UnitShift) {
  SmallVector<std::string> Locations = getLocations(At);
  if (Locations.empty())
    Locations.emplace_back();
  Type *I32 = Type::getInt32Ty(M.getContext());
  Constant *Site = ConstantStruct::getAnon(
      {getString(Locations.front()),
       getString(join(drop_begin(Locations), ", ")),
       ConstantInt::get(I32, Flags), ConstantInt::get(I32, UnitShift)});
  return new GlobalVariable(M, Site->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Site,
                            "weft.check.site");
}

/// An element of the array of weft_check_bounds at \p Table in \p Checker.
static Bounds loadBounds(IRBuilderBase &B, Value *Checker, size_t Table,
                         unsigned Index) {
  Value *Array = loadMember(B, B.getPtrTy(), Checker, Table);
  auto Load = [&](size_t Member) {
    return loadMember(B, B.getInt64Ty(), Array,
                      Index * sizeof(weft_check_bounds) + Member);
  };
  return {nullptr, Load(offsetof(weft_check_bounds, offset)),
          Load(offsetof(weft_check_bounds, size))};
}

Bounds CheckerCalls::loadParamBounds(IRBuilderBase &B, unsigned Param) {
  return loadBounds(B, Checker, offsetof(weft_checker, params), Param);
}

Bounds CheckerCalls::loadClaim(IRBuilderBase &B, unsigned Access) {
  return loadBounds(B, Checker, offsetof(weft_checker, claims), Access);
}

Bounds CheckerCalls::findBounds(IRBuilderBase &B, Value *Pointer) {
  return {nullptr,
          call(B, offsetof(weft_checker, find_offset), B.getInt64Ty(), Pointer),
          call(B, offsetof(weft_checker, find_size), B.getInt64Ty(), Pointer)};
}

Value *CheckerCalls::loadDynamicLocalBytes(IRBuilderBase &B) {
  return loadMember(B, B.getInt64Ty(), Geometry,
                    offsetof(weft_geometry, dynamic_local_bytes));
}

void CheckerCalls::outOfBounds(IRBuilderBase &B, Constant *Site,
                               const Bounds &Place, Value *Bytes) {
  call(B, offsetof(weft_checker, out_of_bounds), B.getVoidTy(),
       {Checker, Site, Item, Place.Object, Place.Offset, Bytes, Place.Size});
}

void CheckerCalls::beyondFootprint(IRBuilderBase &B, Constant *Site,
                                   const Bounds &Place, Value *Bytes) {
  call(B, offsetof(weft_checker, beyond_footprint), B.getVoidTy(),
       {Checker, Site, Item, Place.Object, Place.Offset, Bytes});
}

void CheckerCalls::misaligned(IRBuilderBase &B, Constant *Site,
                              const Bounds &Place, Value *Bytes, Align Needed) {
  call(B, offsetof(weft_checker, misaligned), B.getVoidTy(),
       {Checker, Site, Item, Place.Object, Place.Offset, Bytes,
        B.getInt64(Needed.value())});
}

void CheckerCalls::outsideImage(IRBuilderBase &B, Constant *Site,
                                Constant *Object, ArrayRef<Value *> Place,
                                ArrayRef<Value *> Sizes) {
  call(B, offsetof(weft_checker, outside_image), B.getVoidTy(),
       {Checker, Site, Item, Object, Place[0], Place[1], Place[2], Sizes[0],
        Sizes[1], Sizes[2]});
}

void CheckerCalls::accessLocal(IRBuilderBase &B, Constant *Site,
                               const Bounds &Place, Value *Bytes,
                               Value *Pointer, Value *Written) {
  call(B, offsetof(weft_checker, access_local), B.getVoidTy(),
       {Checker, Site, Item, Place.Object, Place.Offset, Bytes, Pointer,
        Written ? Written : B.getInt64(0)});
}

void CheckerCalls::arrive(IRBuilderBase &B, Constant *Site) {
  call(B, offsetof(weft_checker, arrive), B.getVoidTy(), {Checker, Site, Item});
}

void CheckerCalls::depart(IRBuilderBase &B) {
  call(B, offsetof(weft_checker, depart), B.getVoidTy(), {Checker, Item});
}

void CheckerCalls::subGroupBarrier(IRBuilderBase &B) {
  call(B, offsetof(weft_checker, sub_group_barrier), B.getVoidTy(),
       {Checker, Item});
}

Value *CheckerCalls::call(IRBuilderBase &B, size_t Member, Type *Result,
                          ArrayRef<Value *> Args) {
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  CallInst *Call =
      B.CreateCall(FunctionType::get(Result, Params, false),
                   loadMember(B, B.getPtrTy(), Checker, Member), Args);
  // The checker never touches the kernel's memory, so values stay in registers.
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setDoesNotThrow();
  return Call;
}
