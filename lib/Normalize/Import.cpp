//===- Import.cpp - Finds a source's kernels and local variables ----------===//

#include "Calls.h"
#include "Signatures.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft;

/// SPIR's `local` and NVVM's `shared`.
static constexpr unsigned LocalAddressSpace = 3;

bool weft::isSourceKernel(const Function &F) {
  return !F.isDeclaration() &&
         (F.getCallingConv() == CallingConv::SPIR_KERNEL ||
          F.getCallingConv() == CallingConv::PTX_Kernel);
}

static void checkKernel(const Function &Kernel, const Signature &Sig) {
  const DataLayout &DL = Kernel.getDataLayout();
  if (DL.getPointerSizeInBits() != 64 ||
      DL.getPointerSizeInBits(LocalAddressSpace) != 64)
    reportError(Kernel, "only targets with 64-bit pointers are supported");
  if (!Kernel.getReturnType()->isVoidTy() || Kernel.isVarArg())
    reportError(Kernel, "a kernel must return void and have fixed parameters");
  if (Sig.SubGroupSize > 64 ||
      (Sig.SubGroupSize && !isPowerOf2_32(Sig.SubGroupSize)))
    reportError(Kernel, "the sub-group size must be a power of two up to 64");
  for (const Parameter &Param : Sig.Params) {
    StringRef Type = Param.TypeName;
    bool IsMultisampled = Type.starts_with("image2d") &&
                          Type.contains("_msaa") && Type.ends_with("_t");
    if (IsMultisampled || Type == "queue_t")
      reportError(Kernel, "parameter '" + Param.Name + "' has type " + Type +
                              ", which is not supported");
  }
}

/// Leaves the kernel's callers a copy, since nothing may call a kernel.
static void redirectCallers(Function &Kernel) {
  auto IsCall = [](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U);
  };
  if (none_of(Kernel.uses(), IsCall))
    return;
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Kernel, Map);
  Kernel.replaceUsesWithIf(Copy, IsCall);
}

static void importFunction(Function &F) {
  F.setCallingConv(CallingConv::C);
  if (F.isDeclaration())
    return;
  F.setComdat(nullptr);
  F.setLinkage(isKernel(F) ? GlobalValue::ExternalLinkage
                           : GlobalValue::InternalLinkage);
  bool IsUnoptimized = F.hasOptNone();
  // What to inline and optimize is Weft's decision, whatever Clang was told.
  for (Attribute::AttrKind Kind :
       {Attribute::OptimizeNone, Attribute::AlwaysInline})
    F.removeFnAttr(Kind);
  // Its own CUDA headers speak for it. At -O0 Clang marks every function.
  if (!F.getName().starts_with("_ZN6__weft") || IsUnoptimized)
    F.removeFnAttr(Attribute::NoInline);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      Call->setCallingConv(CallingConv::C);
      Call->removeFnAttr(Attribute::NoInline);
      Call->removeFnAttr(Attribute::AlwaysInline);
    }
}

static bool isSourceLocal(const GlobalVariable &GV, bool IsOpenCL) {
  if (GV.getAddressSpace() == LocalAddressSpace)
    return true;
  // On a host triple, only the missing initializer sets `local` apart.
  return IsOpenCL && GV.getAddressSpace() == 0 && GV.hasLocalLinkage() &&
         !GV.isConstant() && isa<UndefValue>(GV.getInitializer());
}

static void importVariable(GlobalVariable &GV, bool IsOpenCL) {
  if (isSourceLocal(GV, IsOpenCL)) {
    // Dynamic shared memory is `extern` in CUDA, and empty in MLIR.
    bool Dynamic = GV.isDeclaration() ||
                   GV.getDataLayout().getTypeAllocSize(GV.getValueType()) == 0;
    if (!GV.hasName())
      GV.setName("local");
    return makeLocalVariable(GV, Dynamic);
  }
  // Clang's `threadIdx` and its kin are empty objects that nothing defines.
  if (GV.hasExternalWeakLinkage() && !IsOpenCL) {
    GV.setInitializer(Constant::getNullValue(GV.getValueType()));
    GV.setLinkage(GlobalValue::InternalLinkage);
  }
  // The host may read or write any other variable, by its name.
  if (GV.isConstant() && GV.hasInitializer() && !GV.isExternallyInitialized()) {
    GV.setComdat(nullptr);
    if (!GV.hasLocalLinkage())
      GV.setLinkage(GlobalValue::InternalLinkage);
  }
}

/// OpenCL C reserves none of the C library's names, but the code generator
/// calls some, and would reach the program's own `memcpy`.
static void avoidLibraryNames(Module &M) {
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  for (Function &F : M)
    if (LibFunc Known;
        !F.isDeclaration() && Library.getLibFunc(F.getName(), Known))
      F.setName(F.getName() + ".own");
}

static void rejectRecursion(Module &M) {
  CallGraph Graph(M);
  for (auto SCC = scc_begin(&Graph); !SCC.isAtEnd(); ++SCC) {
    if (!SCC.hasCycle())
      continue;
    for (auto &[Call, Callee] : *SCC->front())
      if (Call && is_contained(*SCC, Callee)) {
        reportError(*cast<Instruction>(*Call),
                    "OpenCL C does not allow the recursive call of '" +
                        getSourceName(*Callee->getFunction()) + "'");
        break;
      }
  }
}

/// LLVM's verifier checks the types only of the intrinsics that it knows.
static void rejectUnknownIntrinsics(Module &M) {
  for (Function &F : M)
    if (F.isIntrinsic() && !F.getIntrinsicID())
      for (User *U : F.users())
        if (auto *Call = dyn_cast<CallBase>(U))
          reportError(*Call,
                      "the intrinsic '" + F.getName() + "' is not supported");
}

void weft::importKernels(Module &M) {
  SmallVector<std::pair<Function *, Signature>> Kernels;
  for (Function &F : M)
    if (isSourceKernel(F))
      Kernels.emplace_back(&F, readSourceSignature(F));
  if (Kernels.empty())
    return;
  bool IsOpenCL = isOpenCLKernel(*Kernels.front().first);

  for (auto &[Kernel, Sig] : Kernels) {
    checkKernel(*Kernel, Sig);
    redirectCallers(*Kernel);
    setSignature(*Kernel, Sig);
  }
  for (Function &F : M)
    importFunction(F);
  removeFromUsedLists(M, [](Constant *C) {
    // Clang lists the static variables that a CUDA host program reaches.
    auto *GV = dyn_cast<GlobalVariable>(C);
    return !GV || !GV->isExternallyInitialized();
  });
  for (GlobalVariable &GV : M.globals())
    importVariable(GV, IsOpenCL);
  eraseUnreachable(M);
  rejectUnknownIntrinsics(M);
  if (IsOpenCL) {
    rejectRecursion(M);
    avoidLibraryNames(M);
  }
}
