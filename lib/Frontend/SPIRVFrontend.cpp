//===- SPIRVFrontend.cpp - Build options as they apply to SPIR-V ----------===//

#include "weft/Frontend/SPIRVFrontend.h"
#include "weft/SPIRV/SPIRV.h"

using namespace llvm;
using namespace weft;

bool weft::isSPIRVFile(const Source &File) {
  return isSPIRV(File.Text) || File.Name.ends_with_insensitive(".spv");
}

Expected<std::unique_ptr<Module>>
weft::compileSPIRV(const Source &File, const BuildOptions &Options,
                   LLVMContext &Context) {
  auto Has = [&](StringRef Flag) {
    return is_contained(Options.FrontendArgs, Flag);
  };
  bool IsRelaxed = Has("-cl-fast-relaxed-math");
  FastMathFlags Math;
  if (IsRelaxed || Has("-cl-unsafe-math-optimizations"))
    Math.setFast();
  Math.setNoNaNs(IsRelaxed || Has("-cl-finite-math-only"));
  Math.setNoInfs(Math.noNaNs());
  if (Has("-cl-no-signed-zeros"))
    Math.setNoSignedZeros();
  if (Has("-cl-mad-enable"))
    Math.setAllowContract();

  return readSPIRV(
      {File.Text, File.Name},
      {.Constants = Options.Constants,
       .FastMath = Math,
       .ExactDivideAndRoot = Has("-cl-fp32-correctly-rounded-divide-sqrt"),
       .FlushSubnormals = Has("-fdenormal-fp-math=preserve-sign"),
       .WholeGroups = Has("-cl-uniform-work-group-size")},
      Context);
}
