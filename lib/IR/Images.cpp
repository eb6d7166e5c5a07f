//===- Images.cpp - Reads and writes of images ----------------------------===//

#include "weft/IR/Images.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Prefix = "weft.image.";

/// Indexed by weft_image_type, from the first.
static constexpr StringLiteral Shapes[] = {"2d", "3d", "2da", "1d", "1da"};

namespace {
/// What the name of an access says.
struct Overload {
  weft_image_type Shape;
  Type *Component;
  /// Null for a write.
  Type *Coordinate;

  std::string getName() const;
  FunctionType *getType() const;
};
} // namespace

StructType *ImageView::getType(LLVMContext &Context) {
  SmallVector<Type *> Types(SliceRows + 1, Type::getInt32Ty(Context));
  Types[Pixels] = PointerType::get(Context, 0);
  return StructType::get(Context, Types);
}

std::string Overload::getName() const {
  auto Letter = [](Type *Ty) { return Ty->isFloatTy() ? ".f" : ".i"; };
  return (Prefix + (Coordinate ? "read." : "write.") +
          Shapes[Shape - WEFT_IMAGE_2D] + Letter(Component) +
          (Coordinate ? Letter(Coordinate) : ""))
      .str();
}

FunctionType *Overload::getType() const {
  LLVMContext &Context = Component->getContext();
  Type *Word = Type::getInt32Ty(Context);
  Type *Color = FixedVectorType::get(Component, 4);
  SmallVector<Type *, 12> Params(ImageView::getType(Context)->elements());
  if (Coordinate)
    Params.append({Word, Coordinate, Coordinate, Coordinate});
  else
    Params.append({Word, Word, Word, Color});
  return FunctionType::get(Coordinate ? Color : Type::getVoidTy(Context),
                           Params, /*isVarArg=*/false);
}

static std::optional<Overload> getOverload(const Function &F) {
  StringRef Name = F.getName();
  if (!F.isDeclaration() || !Name.consume_front(Prefix))
    return std::nullopt;
  auto Parts = to_vector(split(Name, '.'));
  Parts.resize(4);
  const StringLiteral *Shape = find(Shapes, Parts[1]);
  if (Shape == std::end(Shapes))
    return std::nullopt;
  auto GetType = [&](StringRef Letter) -> Type * {
    return Letter == "f" ? Type::getFloatTy(F.getContext())
                         : Type::getInt32Ty(F.getContext());
  };
  Overload Found = {weft_image_type(WEFT_IMAGE_2D + (Shape - Shapes)),
                    GetType(Parts[2]),
                    Parts[0] == "read" ? GetType(Parts[3]) : nullptr};
  if (Found.getName() != F.getName() || Found.getType() != F.getFunctionType())
    return std::nullopt;
  return Found;
}

bool weft::isImageAccess(const Function &F) {
  return getOverload(F).has_value();
}

void weft::describeImageAccess(Function &F) {
  assert(isImageAccess(F) && "not an image access");
  bool Writes = F.getReturnType()->isVoidTy();
  F.setMemoryEffects(
      MemoryEffects::argMemOnly(Writes ? ModRefInfo::Mod : ModRefInfo::Ref));
  F.setNoSync();
  F.setDoesNotThrow();
  F.setWillReturn();
  F.setNotConvergent();
  F.addParamAttr(ImageView::Pixels,
                 Writes ? Attribute::WriteOnly : Attribute::ReadOnly);
  F.addParamAttr(ImageView::Pixels, Attribute::getWithCaptureInfo(
                                        F.getContext(), CaptureInfo::none()));
}

CallInst *weft::createImageAccess(IRBuilderBase &B, const ImageAccess &Access) {
  assert(!Access.Sampler != !Access.Written && "neither a read nor a write");
  assert(Access.Coordinates.size() == weft_image_coordinates(Access.Type));
  Type *Coordinate = Access.Coordinates.front()->getType();
  Overload Kind = {Access.Type, Access.Component,
                   Access.Sampler ? Coordinate : nullptr};
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Kind.getName(), Kind.getType());
  describeImageAccess(*cast<Function>(Callee.getCallee()));

  SmallVector<Value *, 12> Args(ArrayRef(Access.Image.Fields));
  if (Access.Sampler)
    Args.push_back(Access.Sampler);
  append_range(Args, Access.Coordinates);
  Args.append(3 - Access.Coordinates.size(),
              Constant::getNullValue(Coordinate));
  if (Access.Written)
    Args.push_back(Access.Written);
  return B.CreateCall(Callee, Args);
}

std::optional<ImageAccess> weft::getImageAccess(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  std::optional<Overload> Kind = Callee ? getOverload(*Callee) : std::nullopt;
  if (!Kind)
    return std::nullopt;
  ImageAccess Access = {.Type = Kind->Shape, .Component = Kind->Component};
  const Use *Next = Call->arg_begin();
  for (Value *&Field : Access.Image.Fields)
    Field = *Next++;
  if (Kind->Coordinate)
    Access.Sampler = *Next++;
  else
    Access.Written = Next[3];
  Access.Coordinates.append(Next, Next + weft_image_coordinates(Access.Type));
  return Access;
}
