//===- MathLibrary.cpp - The math functions that are bitcode --------------===//

#include "MathLibrary.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft::builtins;

// Defined in Bitcode.c.
extern "C" const char WeftMathBitcode[], WeftMathBitcodeEnd[];

Function *MathLibrary::declare(StringRef Name, Type *Ty) {
  if (!Source) {
    StringRef Bitcode(WeftMathBitcode, WeftMathBitcodeEnd - WeftMathBitcode);
    Source = cantFail(
        getLazyBitcodeModule({Bitcode, "weft-math"}, Dest.getContext()));
  }
  std::string Symbol =
      formatv("__weft_{0}_f{1}", Name, Ty->getScalarSizeInBits());
  Function *F = Source->getFunction(Symbol);
  if (!F)
    return nullptr;
  return cast<Function>(
      Dest.getOrInsertFunction(F->getName(), F->getFunctionType()).getCallee());
}

static void internalize(Module &M, const StringSet<> &Linked) {
  for (StringRef Name : Linked.keys())
    if (GlobalValue *GV = M.getNamedValue(Name); GV && !GV->isDeclaration())
      GV->setLinkage(GlobalValue::InternalLinkage);
}

void MathLibrary::link() {
  if (!Source)
    return;
  // The library's code will be inlined, and relies on these special values. The
  // program's own instructions keep their fast-math flags.
  for (Function &F : Dest)
    for (StringRef Assumption :
         {"no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math"})
      F.removeFnAttr(Assumption);
  Source->setTargetTriple(Dest.getTargetTriple());
  Source->setDataLayout(Dest.getDataLayout());
  if (Linker::linkModules(Dest, std::move(Source), Linker::LinkOnlyNeeded,
                          internalize))
    Dest.getContext().emitError("cannot link the math library");
}
