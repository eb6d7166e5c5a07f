//===- ImageParameters.cpp - Images and samplers as plain values ----------===//
//
// An image parameter becomes a pointer to its pixels, and implied parameters
// that hold the rest, so the analyses see a buffer and a launch can specialize
// on the format. The source's code passes an image around as one value, so it
// gets the address of a variable with all of these. Inlining then shows which
// variable each access reads.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/IR/Images.h"
#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "weft/Transforms/Retype.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

/// Indexed by ImageView::Field.
static constexpr StringLiteral FieldNames[] = {
    "", "format", "width", "height", "depth", "row_pixels", "slice_rows"};

/// The fields that a launch passes for \p Param, in order.
static SmallVector<unsigned> getImpliedFields(const Parameter &Param) {
  uint32_t Type = weft_image_type_of_flags(Param.Flags);
  if (!Type)
    return {};
  unsigned Count = weft_image_coordinates(Type);
  auto Fields = to_vector(seq<unsigned>(ImageView::Format, //
                                        ImageView::Width + Count));
  append_range(Fields, seq<unsigned>(ImageView::RowPixels,
                                     ImageView::RowPixels + Count - 1));
  return Fields;
}

static bool isSampler(const Parameter &Param) {
  return Param.Flags & WEFT_PARAM_SELECTOR;
}

/// Gives the users of \p Pixels the variable that stands for its image, and
/// takes the \p Implied arguments that belong to that.
static void createHandle(const Parameter &Param, Argument &Pixels,
                         Argument *&Implied) {
  Function &Kernel = *Pixels.getParent();
  StructType *Ty = ImageView::getType(Kernel.getContext());
  IRBuilder<> B(&Kernel.getEntryBlock().front());
  Value *Handle = B.CreateAlloca(Ty, nullptr, Param.Name + ".image");
  Pixels.replaceAllUsesWith(Handle);
  B.SetInsertPointPastAllocas(&Kernel);
  Value *View = B.CreateInsertValue(Constant::getNullValue(Ty), &Pixels,
                                    ImageView::Pixels);
  for (unsigned Field : getImpliedFields(Param)) {
    Implied->setName(Param.Name + "." + FieldNames[Field]);
    View = B.CreateInsertValue(View, Implied++, Field);
  }
  B.CreateStore(View, Handle);
}

static void rebuildKernel(Function &Old) {
  const Signature Source = getSignature(Old);
  Signature Sig = Source;
  IRBuilder<> B(Old.getContext());
  SmallVector<Type *> Types(Old.getFunctionType()->params());
  for (auto [Index, Param] : enumerate(Source.Params)) {
    if (isSampler(Param))
      Types[Index] = B.getInt32Ty();
    for (unsigned Field : getImpliedFields(Param)) {
      unsigned Selector = Field == ImageView::Format ? WEFT_PARAM_SELECTOR : 0;
      Sig.Params.push_back(
          {.Name = (Param.Name + "." + FieldNames[Field]).str(),
           .TypeName = "uint",
           .Flags = WEFT_PARAM_IMPLIED | Selector,
           .Scalar = WEFT_SCALAR_U32});
      Types.push_back(B.getInt32Ty());
    }
  }
  if (equal(Types, Old.getFunctionType()->params()))
    return;

  // What an optimizer has inferred was about the handles.
  for (auto [Index, Param] : enumerate(Source.Params))
    if (isSampler(Param) || weft_image_type_of_flags(Param.Flags))
      Old.setAttributes(
          Old.getAttributes().removeParamAttributes(B.getContext(), Index));
  Function *New =
      retype(Old, FunctionType::get(B.getVoidTy(), Types, /*isVarArg=*/false),
             [&](Argument &Before, Argument &Now) {
               B.SetInsertPointPastAllocas(Now.getParent());
               return B.CreateBitOrPointerCast(&Now, Before.getType());
             });
  Argument *Implied = New->arg_begin() + Source.Params.size();
  for (auto [Arg, Param] : zip(New->args(), Source.Params))
    if (weft_image_type_of_flags(Param.Flags))
      createHandle(Param, Arg, Implied);
  setSignature(*New, Sig);
}

/// To Clang a query such as get_image_width reads no memory, and an optimizer
/// may have concluded the same of its callers.
static void forgetMemoryEffects(Function &F) {
  F.removeFnAttr(Attribute::Memory);
  for (Argument &Arg : F.args())
    Arg.removeAttr(Attribute::ReadNone);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U))
      Call->removeFnAttr(Attribute::Memory);
}

void weft::lowerImageParameters(Module &M) {
  for (Function *Kernel : getKernels(M))
    rebuildKernel(*Kernel);
  if (Function *Literal = M.getFunction("__translate_sampler_initializer"))
    replaceCalls(*Literal, "pi", [](IRBuilderBase &B, CallInst &Call) {
      return B.CreateIntToPtr(Call.getArgOperand(0), Call.getType());
    });

  bool HasQueries = false;
  for (Function &F : M) {
    HasQueries |= F.isDeclaration() && F.getName().contains("get_image_");
    // CUDA's headers declare the accesses themselves.
    if (isImageAccess(F))
      describeImageAccess(F);
  }
  if (HasQueries)
    for (Function &F : M)
      if (!F.isDeclaration())
        forgetMemoryEffects(F);
}

/// The store that createHandle emitted for \p Pixels, if it is still there.
static StoreInst *findInitializer(Argument &Pixels) {
  Value *V = &Pixels;
  while (V->hasOneUse() && isa<InsertValueInst>(V->user_back()))
    V = V->user_back();
  return V != &Pixels && V->hasOneUse() ? dyn_cast<StoreInst>(V->user_back())
                                        : nullptr;
}

static void forwardView(StoreInst &Initializer) {
  auto *Handle = cast<AllocaInst>(Initializer.getPointerOperand());
  Value *View = Initializer.getValueOperand();
  for (User *U : to_vector(Handle->users()))
    if (auto *Load = dyn_cast<LoadInst>(U);
        Load && Load->getType() == View->getType())
      replaceAndRecursivelySimplify(Load, View);
  if (!Handle->hasOneUse())
    return;
  Initializer.eraseFromParent();
  Handle->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(View);
}

void weft::forwardImageHandles(Module &M) {
  for (Function *Kernel : getKernels(M)) {
    Signature Sig = getSignature(*Kernel);
    for (auto [Arg, Param] : zip_equal(Kernel->args(), Sig.Params))
      if (weft_image_type_of_flags(Param.Flags))
        if (StoreInst *Initializer = findInitializer(Arg))
          forwardView(*Initializer);
  }
}
