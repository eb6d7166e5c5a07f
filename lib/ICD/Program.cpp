/// \file
/// Creating and querying programs. Build.cpp builds them.

#include "Program.h"
#include "Entry.h"

#include <span>

namespace weft::icd {

Program::Program(Context &Ctx, const std::vector<Device *> &Devices,
                 std::optional<std::string> Source)
    : Ctx(&Ctx), Source(std::move(Source)) {
  for (Device *Dev : Devices)
    Builds.push_back({Dev});
}

Build &Program::buildOn(cl_device_id Handle) {
  auto Found = std::ranges::find(Builds, Handle, &Build::Dev);
  require(Found != Builds.end(), CL_INVALID_DEVICE);
  return *Found;
}

const weft_program *Program::anyExecutable() const {
  auto Found = std::ranges::find_if(Builds, &Build::isExecutable);
  require(Found != Builds.end(), CL_INVALID_PROGRAM_EXECUTABLE);
  return Found->Latest->Program;
}

static cl_program createWithSource(cl_context Handle, cl_uint Count,
                                   const char **Strings,
                                   const size_t *Lengths) {
  Context &Ctx = Context::from(Handle);
  require(Count && Strings, CL_INVALID_VALUE);
  std::string Source;
  for (cl_uint I = 0; I < Count; ++I) {
    require(Strings[I], CL_INVALID_VALUE);
    // Programs often count a string's terminator in its length.
    size_t Limit = Lengths && Lengths[I] ? Lengths[I] : std::strlen(Strings[I]);
    std::string_view Piece(Strings[I], Limit);
    Source += Piece.substr(0, Piece.find_last_not_of('\0') + 1);
  }
  return new Program(Ctx, Ctx.Devices, std::move(Source));
}

/// Only the header is checked here, since only a build has a log for the cause.
static cl_program createWithIL(cl_context Handle, const void *IL, size_t Size) {
  Context &Ctx = Context::from(Handle);
  constexpr size_t HeaderBytes = 20;
  require(IL && Size >= HeaderBytes, CL_INVALID_VALUE);
  std::string_view Bytes(static_cast<const char *>(IL), Size);
  require(Bytes.starts_with("\x03\x02\x23\x07") ||
              Bytes.starts_with("\x07\x23\x02\x03"),
          CL_INVALID_VALUE);
  auto Made = Ref<Program>::make(Ctx, Ctx.Devices, std::nullopt);
  Made->IL = Bytes;
  return Made.take();
}

static void setSpecializationConstant(cl_program Handle, cl_uint Id,
                                      size_t Size, const void *Value) {
  Program &P = Program::from(Handle);
  require(!P.IL.empty(), CL_INVALID_PROGRAM);
  size_t Expected = compiler().constant_size(P.IL.data(), P.IL.size(), Id);
  require(Expected, CL_INVALID_SPEC_ID);
  uint64_t Bits = 0;
  require(Value && Size == Expected && Size <= sizeof(Bits), CL_INVALID_VALUE);
  std::memcpy(&Bits, Value, Size);
  std::lock_guard Guard(P.Lock);
  P.Constants[Id] = Bits;
}

static cl_program createWithBinary(cl_context Handle, cl_uint Count,
                                   const cl_device_id *Handles,
                                   const size_t *Lengths,
                                   const unsigned char **Binaries,
                                   cl_int *Statuses) {
  Context &Ctx = Context::from(Handle);
  require(Count && Handles && Lengths && Binaries, CL_INVALID_VALUE);
  std::vector<Device *> Devices;
  for (cl_device_id Dev : std::span(Handles, Count))
    Devices.push_back(&Ctx.device(Dev));

  auto Made = Ref<Program>::make(Ctx, Devices, std::nullopt);
  cl_int Error = CL_SUCCESS;
  for (cl_uint I = 0; I < Count; ++I) {
    cl_int Status = statusOf([&] {
      require(Lengths[I] && Binaries[I], CL_INVALID_VALUE);
      Build &B = Made->Builds[I];
      B.Latest = B.Loaded = Ref<Binary>::make(compiler().load_binary(
          Binaries[I], Lengths[I], B.Dev->Info.gpu_arch));
      require(B.Loaded->status() != WEFT_PROGRAM_OUT_OF_MEMORY,
              CL_OUT_OF_HOST_MEMORY);
      require(B.Loaded->status() == WEFT_PROGRAM_OK, CL_INVALID_BINARY);
    });
    if (Statuses)
      Statuses[I] = Status;
    Error = Error ? Error : Status;
  }
  require(Error == CL_SUCCESS, Error);
  return Made.take();
}

static std::span<const char> bytesOf(const Build &B) {
  size_t Size = 0;
  const void *Data =
      B.Latest ? compiler().binary(B.Latest->Program, &Size) : nullptr;
  return {static_cast<const char *>(Data), Size};
}

static std::string kernelNames(const weft_program *Executable) {
  std::string Names;
  for (size_t I = 0; I < compiler().kernel_count(Executable); ++I)
    Names.append(I ? ";" : "").append(compiler().kernel(Executable, I)->name);
  return Names;
}

static void getProgramInfo(Answer Out, cl_program Handle,
                           cl_program_info Name) {
  Program &P = Program::from(Handle);
  std::lock_guard Guard(P.Lock);
  auto PerDevice = [&]<typename F>(F Get) {
    std::vector<std::invoke_result_t<F, const Build &>> List;
    std::ranges::transform(P.Builds, std::back_inserter(List), Get);
    Out.list(List);
  };

  switch (Name) {
  case CL_PROGRAM_REFERENCE_COUNT:
    return Out.value<cl_uint>(P.references());
  case CL_PROGRAM_CONTEXT:
    return Out.value<cl_context>(P.Ctx.get());
  case CL_PROGRAM_NUM_DEVICES:
    return Out.value<cl_uint>(P.Builds.size());
  case CL_PROGRAM_DEVICES:
    return PerDevice([](const Build &B) -> cl_device_id { return B.Dev; });
  case CL_PROGRAM_SOURCE:
    return Out.text(P.Source.value_or(""));
  case CL_PROGRAM_IL:
    return Out.list(P.IL);
  case CL_PROGRAM_BINARY_SIZES:
    return PerDevice([](const Build &B) { return bytesOf(B).size(); });
  case CL_PROGRAM_BINARIES: {
    auto *To =
        static_cast<char **>(Out.reserve(P.Builds.size() * sizeof(char *)));
    for (size_t I = 0; To && I < P.Builds.size(); ++I)
      if (To[I])
        std::ranges::copy(bytesOf(P.Builds[I]), To[I]);
    return;
  }
  case CL_PROGRAM_NUM_KERNELS: {
    const weft_program *Executable = P.anyExecutable();
    return Out.value<size_t>(compiler().kernel_count(Executable));
  }
  case CL_PROGRAM_KERNEL_NAMES:
    return Out.text(kernelNames(P.anyExecutable()));
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
    return Out.value<cl_bool>(CL_FALSE);
  default:
    fail(CL_INVALID_VALUE);
  }
}

static cl_program_binary_type toBinaryType(weft_program_kind Kind) {
  switch (Kind) {
  case WEFT_PROGRAM_OBJECT:
    return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  case WEFT_PROGRAM_LIBRARY:
    return CL_PROGRAM_BINARY_TYPE_LIBRARY;
  case WEFT_PROGRAM_EXECUTABLE:
    return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  default:
    return CL_PROGRAM_BINARY_TYPE_NONE;
  }
}

static void getBuildInfo(Answer Out, cl_program Handle, cl_device_id Dev,
                         cl_program_build_info Name) {
  Program &P = Program::from(Handle);
  std::lock_guard Guard(P.Lock);
  const Build &B = P.buildOn(Dev);
  switch (Name) {
  case CL_PROGRAM_BUILD_STATUS:
    return Out.value<cl_build_status>(B.status());
  case CL_PROGRAM_BUILD_OPTIONS:
    return Out.text(B.Options);
  case CL_PROGRAM_BUILD_LOG:
    return Out.text(B.Latest ? compiler().log(B.Latest->Program) : "");
  case CL_PROGRAM_BINARY_TYPE:
    return Out.value<cl_program_binary_type>(toBinaryType(B.kind()));
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return Out.value<size_t>(
        B.isExecutable() ? compiler().variable_bytes(B.Latest->Program) : 0);
  default:
    fail(CL_INVALID_VALUE);
  }
}

void addProgramEntries(cl_icd_dispatch &Table) {
  Table.clCreateProgramWithSource = entry<createWithSource>;
  Table.clCreateProgramWithBinary = entry<createWithBinary>;
  Table.clCreateProgramWithIL = entry<createWithIL>;
  Table.clSetProgramSpecializationConstant = entry<setSpecializationConstant>;
  Table.clRetainProgram = entry<Program::retainHandle>;
  Table.clReleaseProgram = entry<Program::releaseHandle>;
  Table.clGetProgramInfo = entry<getProgramInfo>;
  Table.clGetProgramBuildInfo = entry<getBuildInfo>;
}

} // namespace weft::icd
