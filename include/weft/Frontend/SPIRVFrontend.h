//===- SPIRVFrontend.h - Build options as they apply to SPIR-V --*- C++ -*-===//

#ifndef WEFT_FRONTEND_SPIRVFRONTEND_H
#define WEFT_FRONTEND_SPIRVFRONTEND_H

#include "weft/Frontend/Frontend.h"

namespace weft {

/// Whether \p File is SPIR-V, or is named as if it were.
bool isSPIRVFile(const Source &File);

/// Options for the preprocessor and for warnings have no effect.
llvm::Expected<std::unique_ptr<llvm::Module>>
compileSPIRV(const Source &File, const BuildOptions &Options,
             llvm::LLVMContext &Context);

} // namespace weft

#endif // WEFT_FRONTEND_SPIRVFRONTEND_H
