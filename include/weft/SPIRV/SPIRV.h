//===- SPIRV.h - SPIR-V for OpenCL to LLVM IR -------------------*- C++ -*-===//

#ifndef WEFT_SPIRV_SPIRV_H
#define WEFT_SPIRV_SPIRV_H

#include "llvm/IR/FMF.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>

namespace weft {

struct SPIRVOptions {
  /// The values of specialization constants, by their SpecId. Each is a number
  /// of the constant's type, or after `0x` its bits.
  std::map<uint32_t, std::string> Constants;
  /// What every floating-point operation may do, besides what the module says.
  llvm::FastMathFlags FastMath;
  bool ExactDivideAndRoot = false;
  bool FlushSubnormals = false;
  bool WholeGroups = false;
};

/// Whether \p Bytes start with SPIR-V's magic number, in either byte order.
bool isSPIRV(llvm::StringRef Bytes);

/// Returns valid IR for spir64, in the form that Clang gives OpenCL C. The
/// error for a module that is invalid, unsupported or past a limit names the
/// instruction.
llvm::Expected<std::unique_ptr<llvm::Module>>
readSPIRV(llvm::MemoryBufferRef File, const SPIRVOptions &Options,
          llvm::LLVMContext &Context);

/// The bytes in the specialization constant \p SpecId, or 0 if there is none.
unsigned getSPIRVConstantSize(llvm::StringRef Bytes, uint32_t SpecId);

} // namespace weft

#endif // WEFT_SPIRV_SPIRV_H
