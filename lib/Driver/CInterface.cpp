//===- CInterface.cpp - The functions of weft/compiler.h ------------------===//

#include "weft/Driver/Program.h"
#include "weft/JIT/Isolation.h"
#include "weft/Process/Fork.h"
#include "weft/Process/Headroom.h"
#include "weft/SPIRV/SPIRV.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace weft;

struct weft_program : Program {};

static Source unwrap(const weft_source &File) {
  return {File.name ? File.name : "<source>", {File.text, File.size}};
}

static StringRef getBytes(const void *Data, size_t Size) {
  return {static_cast<const char *>(Data), Size};
}

/// Stands in for a program when not even its log can be allocated.
static weft_program *const OutOfMemory = new weft_program{
    Program::failure(WEFT_PROGRAM_OUT_OF_MEMORY, "error: out of memory\n")};

/// What \p Make returns for the words of \p Options.
static weft_program *make(const char *Options,
                          function_ref<Program(Program::Arguments)> Make) {
  weft_program *Result = OutOfMemory;
  prepareThreadForFailure();
  // Even the steps before runIsolated() initialize statics of LLVM's.
  if (!hasHeadroom(1 << 20))
    return Result;
  ForkDelay Delay;
  runWithinMemory(
      [&] { Result = new weft_program{Make(splitBuildOptions(Options))}; });
  return Result;
}

weft_program *weft_program_build(const weft_source *Main, const char *Options,
                                 uint32_t GPUArch) {
  return make(Options, [&](Program::Arguments Args) {
    return Program::build(unwrap(*Main), Args, GPUArch);
  });
}

weft_program *weft_program_compile(const weft_source *Main,
                                   const weft_source *Headers,
                                   size_t HeaderCount, const char *Options,
                                   uint32_t GPUArch) {
  return make(Options, [&](Program::Arguments Args) {
    auto Files =
        map_to_vector(ArrayRef(Headers, HeaderCount),
                      [](const weft_source &Header) { return unwrap(Header); });
    return Program::compile(unwrap(*Main), Files, Args, GPUArch);
  });
}

weft_program *weft_program_link(const weft_program *const *Inputs,
                                size_t InputCount, const char *Options,
                                uint32_t GPUArch) {
  return make(Options, [&](Program::Arguments Args) {
    SmallVector<const Program *> Programs(Inputs, Inputs + InputCount);
    return Program::link(Programs, Args, GPUArch);
  });
}

weft_program *weft_program_load_binary(const void *Binary, size_t Size,
                                       uint32_t GPUArch) {
  return make(nullptr, [&](Program::Arguments) {
    return Program::loadBinary(getBytes(Binary, Size), GPUArch);
  });
}

weft_program *weft_program_rebuild(const weft_program *Input,
                                   const char *Options, uint32_t GPUArch) {
  return weft_program_link(&Input, 1, Options, GPUArch);
}

weft_program *weft_program_load_ir(const void *IR, size_t Size,
                                   const char *Options, uint32_t GPUArch) {
  return make(Options, [&](Program::Arguments Args) {
    return Program::loadIR({"<ir>", getBytes(IR, Size)}, Args, GPUArch);
  });
}

size_t weft_program_constant_size(const void *SPIRV, size_t Size, uint32_t Id) {
  size_t Bytes = 0;
  runWithinMemory(
      [&] { Bytes = getSPIRVConstantSize(getBytes(SPIRV, Size), Id); });
  return Bytes;
}

void weft_program_release(weft_program *P) {
  if (P != OutOfMemory)
    delete P;
}

weft_program_status weft_program_get_status(const weft_program *P) {
  return P->getStatus();
}

weft_program_kind weft_program_get_kind(const weft_program *P) {
  return P->getKind();
}

const char *weft_program_log(const weft_program *P) {
  return P->getLog().c_str();
}

const void *weft_program_binary(const weft_program *P, size_t *Size) {
  *Size = P->getBinary().size();
  return *Size ? P->getBinary().data() : nullptr;
}

size_t weft_program_kernel_count(const weft_program *P) {
  return P->getKernels().size();
}

const weft_kernel *weft_program_kernel(const weft_program *P, size_t Index) {
  return Index < P->getKernels().size() ? P->getKernels()[Index] : nullptr;
}

const weft_kernel *weft_program_find_kernel(const weft_program *P,
                                            const char *Name) {
  return P->findKernel(Name);
}

size_t weft_program_variable_bytes(const weft_program *P) {
  return P->getVariableBytes();
}
