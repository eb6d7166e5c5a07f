#ifndef WEFT_ICD_PROGRAM_H
#define WEFT_ICD_PROGRAM_H

#include "Compiler.h"
#include "Context.h"

#include <optional>
#include <string>
#include <unistd.h>

namespace weft::icd {

/// A program's state on one device.
struct Build {
  Device *Dev;
  /// What clCreateProgramWithBinary gave.
  Ref<Binary> Loaded;
  /// The outcome of the latest build, even a failed one, or else Loaded.
  Ref<Binary> Latest;
  cl_build_status Status = CL_BUILD_NONE;
  /// The process that began the latest build.
  pid_t Builder = 0;
  std::string Options;
  /// Whether clGetKernelArgInfo may answer.
  bool OffersArgInfo = true;

  /// No thread of a child of fork() will finish what its parent was building.
  cl_build_status status() const {
    return Status == CL_BUILD_IN_PROGRESS && Builder != getpid()
               ? CL_BUILD_ERROR
               : Status;
  }
  weft_program_kind kind() const {
    return Latest ? Latest->kind() : WEFT_PROGRAM_NONE;
  }
  bool isExecutable() const { return kind() == WEFT_PROGRAM_EXECUTABLE; }
};

class Program : public Object<Program, _cl_program, CL_INVALID_PROGRAM>,
                public Counted<Program> {
public:
  Program(Context &Ctx, const std::vector<Device *> &Devices,
          std::optional<std::string> Source);

  /// Fails with CL_INVALID_DEVICE unless the program is for that device.
  Build &buildOn(cl_device_id Handle);
  /// The first executable. Fails if there is none. Needs Lock.
  const weft_program *anyExecutable() const;

  const Ref<Context> Ctx;
  const std::optional<std::string> Source;
  /// What clCreateProgramWithIL gave, or empty. It never changes afterwards.
  std::string IL;
  /// Kernel objects, which forbid another build.
  std::atomic<unsigned> KernelCount = 0;

  /// Guards Constants and what is in Builds. It is not held while the compiler
  /// runs.
  ForkSafeMutex Lock;
  std::vector<Build> Builds;
  /// The bits of the specialization constants that the program has set.
  std::map<cl_uint, uint64_t> Constants;
};

} // namespace weft::icd

#endif // WEFT_ICD_PROGRAM_H
