//===- EmbedKernels.cpp - From gpu.module to gpu.binary -------------------===//
//
// Upstream's gpu-module-to-binary will not do. It links the CUDA toolkit's
// libdevice if it finds one, and optimizes before Weft has seen the barriers.
//
//===----------------------------------------------------------------------===//

#include "Assertions.h"
#include "Extents.h"
#include "KernelNames.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "weft/MLIR/Passes.h"
#include "weft/MLIR/SubgroupCalls.h"
#include "weft/Transforms/Retype.h"
#include "weft/compiler.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

/// Reports the operations that the conversions have left. Of host code only the
/// gpu dialect counts, since the user may go on to lower the rest.
static LogicalResult verifyLowered(ModuleOp Module) {
  LogicalResult Result = success();
  Module.walk([&](Operation *Op) {
    StringRef Dialect = Op->getName().getDialectNamespace();
    bool Lowered =
        Op->getParentOfType<gpu::GPUModuleOp>()
            ? Dialect == "llvm" || Dialect == "nvvm" ||
                  isa<UnrealizedConversionCastOp>(Op)
            : Dialect != "gpu" || isa<gpu::GPUModuleOp, gpu::LaunchFuncOp>(Op);
    if (!Lowered)
      Result = emitError(Op->getLoc())
               << "'" << Op->getName() << "' cannot be lowered for the CPU";
  });
  return Result;
}

/// Retypes the pointers that \p Kernel never uses as integers. A memref is
/// passed as two pointers to one buffer, so otherwise no launch's buffers would
/// be disjoint.
static void hideUnusedPointers(llvm::Function &Kernel) {
  auto IsHidden = [](llvm::Argument &Arg) {
    return Arg.getType()->isPointerTy() && Arg.use_empty() &&
           !Arg.hasByValAttr();
  };
  SmallVector<llvm::Type *> Types(Kernel.getFunctionType()->params());
  for (llvm::Argument &Arg : make_filter_range(Kernel.args(), IsHidden))
    Types[Arg.getArgNo()] = llvm::Type::getInt64Ty(Kernel.getContext());
  weft::retype(Kernel, llvm::FunctionType::get(Kernel.getReturnType(), Types,
                                               /*isVarArg=*/false));
}

static FailureOr<std::string> translateToBitcode(gpu::GPUModuleOp Module) {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M =
      translateModuleToLLVMIR(Module, Context, Module.getName());
  if (!M)
    return failure();
  M->setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
  M->setDataLayout(M->getTargetTriple().computeDataLayout());
  weft::replaceSubgroupCalls(*M);
  weft::nameMemRefs(Module, *M);
  weft::defineAssertions(*M);
  for (llvm::Function *F : to_vector(make_pointer_range(*M)))
    if (F->getCallingConv() == llvm::CallingConv::PTX_Kernel)
      hideUnusedPointers(*F);

  std::string Bitcode;
  llvm::raw_string_ostream OS(Bitcode);
  llvm::WriteBitcodeToFile(*M, OS);
  return Bitcode;
}

/// The location in \p Module that the compiler's log calls \p Place. The log
/// leaves out the file's folder.
static Location findLocation(gpu::GPUModuleOp Module, StringRef Place) {
  Location Found = Module.getLoc();
  Module.walk([&](Operation *Op) {
    if (auto Loc = Op->getLoc()->findInstanceOf<FileLineColLoc>())
      if (StringRef(llvm::formatv("{0}:{1}:{2}", Loc.getFilename().strref(),
                                  Loc.getLine(), Loc.getColumn())
                        .str())
              .ends_with(Place))
        Found = Loc;
  });
  return Found;
}

/// Turns the errors in the compiler's \p Log into diagnostics.
static LogicalResult reportErrors(gpu::GPUModuleOp Module, StringRef Log) {
  if (!Log.contains(": error: "))
    return emitError(Module.getLoc(), Log.trim());
  for (StringRef Line : llvm::split(Log, '\n'))
    if (auto [Place, Message] = Line.split(": error: "); !Message.empty()) {
      // Upstream calls an external function through a wrapper of this name.
      auto [Before, After] = Message.split("_mlir_ciface_");
      emitError(findLocation(Module, Place), Before + After);
    }
  return failure();
}

/// Runs the compiler's front half now, so that recursion or an undefined
/// function is reported at its location and not when the program starts.
static LogicalResult verifyAccepted(gpu::GPUModuleOp Module,
                                    StringRef Bitcode) {
  std::unique_ptr<weft_program, decltype(&weft_program_release)> Program(
      weft_program_load_ir(Bitcode.data(), Bitcode.size(), nullptr, 0),
      weft_program_release);
  if (weft_program_get_status(Program.get()) == WEFT_PROGRAM_OK)
    return success();
  return reportErrors(Module, weft_program_log(Program.get()));
}

static LogicalResult embed(gpu::GPUModuleOp Module) {
  ArrayAttr Targets = Module.getTargetsAttr();
  if (!Targets)
    return emitError(Module.getLoc(), "run 'nvvm-attach-target' first");
  FailureOr<std::string> Bitcode = translateToBitcode(Module);
  if (failed(Bitcode) || failed(verifyAccepted(Module, *Bitcode)))
    return failure();
  OpBuilder B(Module);
  Attribute Object =
      gpu::ObjectAttr::get(Targets[0], gpu::CompilationTarget::Offload,
                           B.getStringAttr(weft::BinaryTag + Twine(*Bitcode)));
  gpu::BinaryOp::create(B, Module.getLoc(), Module.getName(),
                        /*offloadingHandler=*/nullptr, ArrayRef(Object));
  Module.erase();
  return success();
}

namespace {
struct EmbedKernelsPass
    : PassWrapper<EmbedKernelsPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EmbedKernelsPass)

  StringRef getArgument() const override { return "weft-embed-kernels"; }
  StringRef getDescription() const override {
    return "Replace each gpu.module by bitcode for libweft-mlir-runtime";
  }

  void runOnOperation() override {
    if (failed(verifyLowered(getOperation())))
      return signalPassFailure();
    getOperation().walk([&](gpu::GPUModuleOp Module) {
      if (failed(embed(Module)))
        signalPassFailure();
    });
  }
};
} // namespace

std::unique_ptr<Pass> weft::createEmbedKernelsPass() {
  return std::make_unique<EmbedKernelsPass>();
}
