// The subjects that run on the CPU.

#ifndef WEFT_FUZZ_CPUSUBJECT_H
#define WEFT_FUZZ_CPUSUBJECT_H

#include "Subject.h"
#include "weft/Frontend/Frontend.h"

namespace weft::fuzz {

/// Kernels that are mapped for a GPU and run on the CPU. \p Params are those of
/// `weft-map`. If \p Known, the mapping knows each launch, as in the JIT.
llvm::Expected<std::unique_ptr<Subject>>
mapSubject(const Source &File, llvm::StringRef Params, bool Known);

/// Returns why the launch failed, or nothing.
std::string launchOnCPU(const weft_launch &Launch);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_CPUSUBJECT_H
