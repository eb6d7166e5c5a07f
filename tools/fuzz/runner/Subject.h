// A program as one of Weft's builds compiles it.

#ifndef WEFT_FUZZ_SUBJECT_H
#define WEFT_FUZZ_SUBJECT_H

#include "weft/Driver/Frontend.h"
#include "weft/weft.h"

namespace weft::fuzz {

struct Request {
  std::string Kernel;
  weft_range Range;
  uint32_t N;
  int32_t M;
  /// Whether the first two arguments are one buffer.
  bool Aliased;
};

class Subject {
public:
  virtual ~Subject() = default;
  virtual unsigned getSubGroupSize(const Request &R) = 0;
  /// Runs the kernel to its end, on the calling thread.
  virtual llvm::Error run(const Request &R, llvm::ArrayRef<weft_arg> Args) = 0;
};

using SubjectOrError = llvm::Expected<std::unique_ptr<Subject>>;

/// Kernels that were compiled ahead of time, into the open \p Library.
std::unique_ptr<Subject> loadSubject(void *Library);
SubjectOrError buildSubject(const Source &File, llvm::StringRef BuildOptions);
SubjectOrError buildGPUSubject(const Source &File,
                               llvm::StringRef BuildOptions);
/// Kernels that are mapped for a GPU and run on the CPU. \p Params are those of
/// `weft-map`. If \p Known, the mapping knows each launch, as in the JIT.
SubjectOrError mapSubject(const Source &File, llvm::StringRef Params,
                          bool Known);

llvm::Error launch(const weft_kernel &Kernel, const weft_range &Range,
                   llvm::ArrayRef<weft_arg> Args);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_SUBJECT_H
