//===- Frontend.h - OpenCL C to LLVM IR -------------------------*- C++ -*-===//

#ifndef WEFT_FRONTEND_FRONTEND_H
#define WEFT_FRONTEND_FRONTEND_H

#include "weft/Frontend/BuildOptions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace weft {

struct Source {
  llvm::StringRef Name;
  llvm::StringRef Text;
};

/// The text of \p File in UTF-8, as Clang's lexer needs it.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
decodeSource(const Source &File);

/// Runs Clang on \p Main, and returns unoptimized IR for spir64 that knows its
/// source lines. #include looks among \p Headers first, and then in \p Files.
/// Diagnostics go to \p Log. Call it within runIsolated. If \p Main is SPIR-V,
/// that is read instead.
llvm::Expected<std::unique_ptr<llvm::Module>>
compileOpenCL(const Source &Main, llvm::ArrayRef<Source> Headers,
              const BuildOptions &Options, llvm::vfs::FileSystem &Files,
              llvm::LLVMContext &Context, llvm::raw_ostream &Log);

/// Parses and verifies bitcode or textual IR.
llvm::Expected<std::unique_ptr<llvm::Module>>
readIR(llvm::MemoryBufferRef Buffer, llvm::LLVMContext &Context);

/// LLVM as packaged has no assertions, so invalid IR would crash it. The error
/// begins with \p Complaint.
llvm::Error verifyIR(const llvm::Module &M, llvm::StringRef Complaint);

} // namespace weft

#endif // WEFT_FRONTEND_FRONTEND_H
