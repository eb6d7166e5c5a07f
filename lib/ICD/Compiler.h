#ifndef WEFT_ICD_COMPILER_H
#define WEFT_ICD_COMPILER_H

#include "Object.h"
#include "weft/compiler.h"

namespace weft::icd {

#define WEFT_COMPILER_FUNCTIONS(X)                                             \
  X(build)                                                                     \
  X(compile)                                                                   \
  X(link)                                                                      \
  X(load_binary)                                                               \
  X(rebuild)                                                                   \
  X(release)                                                                   \
  X(get_status)                                                                \
  X(get_kind)                                                                  \
  X(log)                                                                       \
  X(binary)                                                                    \
  X(kernel_count)                                                              \
  X(kernel)                                                                    \
  X(find_kernel)                                                               \
  X(variable_bytes)                                                            \
  X(constant_size)

/// The weft_program_ functions of libweft-compiler.so.
struct Compiler {
#define X(Name) decltype(&weft_program_##Name) Name;
  WEFT_COMPILER_FUNCTIONS(X)
#undef X
};

/// Loads the library from beside this one, and with it LLVM, at the first call.
/// If it cannot, says why on stderr and fails with CL_COMPILER_NOT_AVAILABLE.
/// Build and release programs only with no ForkSafeMutex held.
const Compiler &compiler();

/// A program that the compiler has made. Launches hold a reference, since they
/// may outlast both the kernel object and this build of its program.
class Binary : public Counted<Binary> {
public:
  explicit Binary(weft_program *Program) : Program(Program) {
    require(Program, CL_OUT_OF_HOST_MEMORY);
  }
  Binary(const Binary &) = delete;
  ~Binary() { compiler().release(Program); }

  weft_program_status status() const { return compiler().get_status(Program); }
  weft_program_kind kind() const { return compiler().get_kind(Program); }

  weft_program *const Program;
};

} // namespace weft::icd

#endif // WEFT_ICD_COMPILER_H
