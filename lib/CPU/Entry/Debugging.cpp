//===- Debugging.cpp - Variables that a debugger can find -----------------===//
//
// A variable that lives across a barrier moves into the arena, where its
// address depends on the item, and the regions lose sight of its declaration.
// So each variable is described as lying behind a pointer on the stack, which
// every region sets for its item before it starts.
//
// Until there is one function to hold these pointers, a call of llvm.fake.use
// stands for setting one, and carries the variable as metadata, and the
// variable's scope as its location.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Entry/Passes.h"
#include "weft/IR/Markers.h"
#include "weft/IR/Variant.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral BindingKind = "weft.variable";

namespace {
struct Binding {
  Value *Address;
  DILocalVariable *Variable;
  DIExpression *Expression;
  const DILocation *Location;
};
} // namespace

/// Code for SPIR or a GPU describes variables by their address space, with an
/// operator that gdb does not know.
static void dropAddressSpaces(Function &F) {
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      DIExpression *Old = Record.getExpression();
      unsigned Space = 0;
      const DIExpression *New = DIExpression::extractAddressClass(Old, Space);
      if (New != Old && Old->isSingleLocationExpression())
        Record.setExpression(New ? const_cast<DIExpression *>(New)
                                 : DIExpression::get(F.getContext(), {}));
    }
}

static void takeDeclarations(Function &Kernel,
                             SmallVectorImpl<Binding> &Bindings) {
  for (Instruction &I : instructions(Kernel))
    for (DbgVariableRecord &Record :
         make_early_inc_range(filterDbgVars(I.getDbgRecordRange())))
      if (Record.isDbgDeclare() &&
          isa_and_present<AllocaInst, Argument>(Record.getAddress())) {
        Bindings.push_back({Record.getAddress(), Record.getVariable(),
                            Record.getExpression(), Record.getDebugLoc()});
        Record.eraseFromParent();
      }
}

/// The first line of each function of the source that is part of \p Kernel.
static SmallSetVector<const DILocation *, 4> findFrames(Function &Kernel) {
  SmallSetVector<const DILocation *, 4> Frames;
  for (Instruction &I : instructions(Kernel))
    if (const DILocation *At = I.getDebugLoc()) {
      DISubprogram *Frame = At->getScope()->getSubprogram();
      Frames.insert(DILocation::get(I.getContext(), Frame->getLine(), 0, Frame,
                                    At->getInlinedAt()));
    }
  return Frames;
}

/// Clang puts an OpenCL kernel's body into a function of another name. A
/// breakpoint on the kernel belongs there, where it is hit by every item.
static void nameBody(DISubprogram &Stub, ArrayRef<const DILocation *> Frames) {
  constexpr unsigned NameOperand = 2;
  std::string BodyName = ("__clang_ocl_kern_imp_" + Stub.getName()).str();
  for (const DILocation *Frame : Frames) {
    DISubprogram *Body = Frame->getScope()->getSubprogram();
    if (Body->getLinkageName() != BodyName)
      continue;
    Body->replaceLinkageName(nullptr);
    Stub.replaceOperandWith(
        NameOperand,
        MDString::get(Stub.getContext(), (Stub.getName() + ".entry").str()));
  }
}

static Binding describe(Value *Address, StringRef Name, DIType *Ty,
                        const DILocation *Frame) {
  LLVMContext &Context = Address->getContext();
  return {Address,
          DILocalVariable::get(Context, Frame->getScope(), Name,
                               Frame->getFile(), Frame->getLine(), Ty,
                               /*Arg=*/0, DINode::FlagZero, /*AlignInBits=*/0,
                               /*Annotations=*/nullptr),
          DIExpression::get(Context, {}), Frame};
}

/// The source declares local memory as static variables, which have no symbol.
static void describeLocalMemory(Function &Kernel,
                                ArrayRef<const DILocation *> Frames,
                                SmallVectorImpl<Binding> &Bindings) {
  for (GlobalVariable *GV : getLocalVariables(Kernel)) {
    SmallVector<DIGlobalVariableExpression *> Descriptions;
    GV->getDebugInfo(Descriptions);
    for (DIGlobalVariableExpression *Description : Descriptions) {
      DIGlobalVariable *Variable = Description->getVariable();
      auto *Scope = dyn_cast<DILocalScope>(Variable->getScope());
      for (const DILocation *Frame : Frames)
        if (!Scope || Scope->getSubprogram() == Frame->getScope())
          Bindings.push_back(
              describe(GV, Variable->getName(), Variable->getType(), Frame));
    }
  }
}

static void describeIds(IRBuilderBase &B, ArrayRef<const DILocation *> Frames,
                        SmallVectorImpl<Binding> &Bindings) {
  DIBuilder Types(*B.GetInsertBlock()->getModule());
  DIType *Triple = Types.createArrayType(
      3 * 64, 0, Types.createBasicType("size_t", 64, dwarf::DW_ATE_unsigned),
      Types.getOrCreateArray(Types.getOrCreateSubrange(0, 3)));
  for (auto [Name, Kind] : {std::pair("weft_global_id", Marker::GlobalId),
                            {"weft_local_id", Marker::LocalId},
                            {"weft_group_id", Marker::GroupId}}) {
    BasicBlock &Top = *B.GetInsertBlock();
    auto *Id =
        new AllocaInst(ArrayType::get(B.getInt64Ty(), 3), 0, Name, Top.begin());
    for (unsigned Dim : seq(3))
      B.CreateStore(createMarker(B, Kind, Dim),
                    B.CreateConstGEP1_32(B.getInt64Ty(), Id, Dim));
    for (const DILocation *Frame : Frames)
      Bindings.push_back(describe(Id, Name, Triple, Frame));
  }
}

static void bind(IRBuilderBase &B, ArrayRef<Binding> Bindings) {
  for (const Binding &To : Bindings) {
    CallInst *Use = B.CreateIntrinsic(Intrinsic::fake_use, {}, To.Address);
    Use->setMetadata(BindingKind, MDTuple::get(B.getContext(),
                                               {To.Variable, To.Expression}));
    Use->setDebugLoc(DILocation::get(B.getContext(), /*Line=*/0, /*Column=*/0,
                                     To.Location->getScope(),
                                     To.Location->getInlinedAt()));
  }
}

void weft::bindVariables(Module &M, const Lowering &With) {
  for_each(M, dropAddressSpaces);
  if (With.Options.Optimize)
    return;
  for (Function *Kernel : getKernels(M)) {
    DISubprogram *Subprogram = Kernel->getSubprogram();
    if (!Subprogram ||
        Subprogram->getUnit()->getEmissionKind() != DICompileUnit::FullDebug)
      continue;
    SmallVector<Binding> Bindings;
    SmallSetVector<const DILocation *, 4> Frames = findFrames(*Kernel);
    nameBody(*Subprogram, Frames.getArrayRef());
    takeDeclarations(*Kernel, Bindings);
    describeLocalMemory(*Kernel, Frames.getArrayRef(), Bindings);

    BasicBlock &Top = Kernel->getEntryBlock();
    IRBuilder<> B(&Top, Top.getFirstNonPHIOrDbgOrAlloca());
    B.SetCurrentDebugLocation({});
    describeIds(B, Frames.getArrayRef(), Bindings);
    bind(B, Bindings);
    for (CallInst *Barrier : findMarkerCalls(*Kernel, Marker::Barrier)) {
      B.SetInsertPoint(Barrier->getParent(), std::next(Barrier->getIterator()));
      B.SetCurrentDebugLocation({});
      bind(B, Bindings);
    }
  }
}

static void declareIn(Function &Entry) {
  DenseMap<std::pair<MDNode *, DILocation *>, AllocaInst *> Pointers;
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    MDNode *Described = I.getMetadata(BindingKind);
    if (!Described)
      continue;
    DILocation *Scope = I.getDebugLoc();
    I.setDebugLoc({});
    AllocaInst *&Pointer = Pointers[{Described, Scope}];
    if (!Pointer) {
      auto *Variable = cast<DILocalVariable>(Described->getOperand(0));
      BasicBlock &Top = Entry.getEntryBlock();
      Pointer = new AllocaInst(I.getOperand(0)->getType(), 0,
                               Variable->getName() + ".address", Top.begin());
      Top.insertDbgRecordAfter(
          DbgVariableRecord::createDVRDeclare(
              Pointer, Variable,
              DIExpression::prepend(
                  cast<DIExpression>(Described->getOperand(1)),
                  DIExpression::DerefBefore),
              Scope),
          Pointer);
    }
    IRBuilder<>(&I).CreateStore(I.getOperand(0), Pointer, /*isVolatile=*/true);
    I.eraseFromParent();
  }
}

void weft::declareVariables(Module &M, const Lowering &) {
  for (Function &F : make_filter_range(M, isEntry))
    declareIn(F);
}
