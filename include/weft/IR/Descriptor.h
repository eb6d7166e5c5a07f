//===- Descriptor.h - The weft_kernel that an object exports ----*- C++ -*-===//

#ifndef WEFT_IR_DESCRIPTOR_H
#define WEFT_IR_DESCRIPTOR_H

#include "weft/IR/Kernel.h"

namespace weft {

/// The fields of a weft_kernel that follow from a kernel's body.
struct KernelSummary {
  /// weft_kernel_flag bits.
  unsigned Flags = 0;
  unsigned SubGroupSize = 1;
  uint64_t LocalBytes = 0;
  uint64_t PrivateBytes = 0;
  uint64_t Cost = 0;
};

/// Keeps a summary in a kernel's attributes, while its body is transformed.
void recordSummary(llvm::Function &Kernel, KernelSummary Summary);
KernelSummary getRecordedSummary(const llvm::Function &Kernel);

/// The code that a weft_kernel points to. Any of it may be absent.
struct KernelCode {
  llvm::Function *Entry = nullptr;
  llvm::Function *ArenaSize = nullptr;
  std::string CPUFeatures;
  Size3 Step = {};
  /// The bytes of a weft_footprint and of what follows it.
  std::string Footprint;
};

std::string getDescriptorName(llvm::StringRef KernelName);

/// Defines `weft_kernel_<name>` in \p M.
llvm::GlobalVariable *emitDescriptor(llvm::Module &M, const Signature &Sig,
                                     const KernelSummary &Summary,
                                     const KernelCode &Code);

/// Points a descriptor from emitDescriptor at a weft_gpu_code.
void attachGPUCode(llvm::GlobalVariable &Descriptor, llvm::Constant *GPUCode);

} // namespace weft

#endif // WEFT_IR_DESCRIPTOR_H
