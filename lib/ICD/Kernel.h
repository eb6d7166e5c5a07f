#ifndef WEFT_ICD_KERNEL_H
#define WEFT_ICD_KERNEL_H

#include "Memory.h"
#include "Program.h"

namespace weft::icd {

class Kernel : public Object<Kernel, _cl_kernel, CL_INVALID_KERNEL>,
               public Counted<Kernel> {
public:
  /// The kernel on one device.
  struct Code {
    const Device *Dev;
    Ref<Binary> Owner;
    const weft_kernel *Descriptor;
  };

  /// What clSetKernelArg gave.
  struct Argument {
    /// Complete, but for the `data` of a value, or of a Buffer or image.
    weft_arg Arg{};
    /// OpenCL forbids a kernel to retain it, so a launch checks that it lives.
    Memory *Buffer = nullptr;
    std::weak_ptr<void> BufferLifetime;
  };

  /// \p Codes is not empty, and all of them have the same parameters.
  Kernel(Program &Owner, std::vector<Code> Codes);
  ~Kernel() { --Owner->KernelCount; }

  /// Fails with \p Error if the program was not built for \p Dev.
  const Code &codeOn(const _cl_device_id *Dev, cl_int Error) const;
  /// For what is the same on every device.
  const weft_kernel &signature() const { return *Codes.front().Descriptor; }
  /// Fails with CL_INVALID_ARG_INDEX if there is none.
  const weft_param &param(cl_uint Index) const;

  const Ref<Program> Owner;
  const std::vector<Code> Codes;
  std::vector<Argument> Arguments;
  /// The arguments that are values, each at its parameter's offset.
  std::vector<char> Values;
};

} // namespace weft::icd

#endif // WEFT_ICD_KERNEL_H
