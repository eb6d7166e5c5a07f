/// \file
/// clBuildProgram, clCompileProgram and clLinkProgram. Each does its work
/// before it returns, even when it is given a callback.

#include "Entry.h"
#include "Program.h"

#include <cinttypes>
#include <cstdio>
#include <functional>
#include <span>

namespace weft::icd {
namespace {

using BuildCallback = void(CL_CALLBACK *)(cl_program, void *);

/// What differs between building, compiling and linking.
struct Step {
  cl_int InvalidOptions;
  cl_int Failed;
  /// Returns null to leave the device out.
  std::function<Ref<Binary>(const Build &, const char *Options)> Run;
};

} // namespace

static std::vector<Build *> selectBuilds(Program &P, cl_uint Count,
                                         const cl_device_id *Devices) {
  require(!Count == !Devices, CL_INVALID_VALUE);
  std::vector<Build *> Selected;
  for (cl_device_id Dev : std::span(Devices, Count))
    if (Build *B = &P.buildOn(Dev); !std::ranges::count(Selected, B))
      Selected.push_back(B);
  if (!Devices)
    for (Build &B : P.Builds)
      Selected.push_back(&B);
  return Selected;
}

/// Runs \p S on each of \p Builds, and returns the first error.
static cl_int run(Program &P, const std::vector<Build *> &Builds,
                  const char *Given, const Step &S) {
  const std::string Options = Given ? Given : "";
  // What the program had before is released once the lock is.
  std::vector<Ref<Binary>> Replaced;
  Replaced.reserve(Builds.size());
  std::unique_lock Guard(P.Lock);
  require(!P.KernelCount &&
              !std::ranges::count(Builds, CL_BUILD_IN_PROGRESS, &Build::status),
          CL_INVALID_OPERATION);
  for (Build *B : Builds)
    B->Options = Options;
  for (Build *B : Builds) {
    B->Status = CL_BUILD_IN_PROGRESS;
    B->Builder = getpid();
    Replaced.push_back(std::move(B->Latest));
    // Programs count on the information when they give no options at all.
    B->OffersArgInfo = !P.Source || !Given ||
                       Options.find("-cl-kernel-arg-info") != Options.npos;
  }

  cl_int Error = CL_SUCCESS;
  for (Build *B : Builds) {
    Guard.unlock();
    Replaced.clear();
    Ref<Binary> Result;
    cl_int Status = statusOf([&] {
      Result = S.Run(*B, Options.c_str());
      weft_program_status Got = Result ? Result->status() : WEFT_PROGRAM_OK;
      require(Got != WEFT_PROGRAM_INVALID_OPTIONS, S.InvalidOptions);
      require(Got != WEFT_PROGRAM_OUT_OF_MEMORY, CL_OUT_OF_HOST_MEMORY);
      require(Got != WEFT_PROGRAM_INVALID_BINARY, CL_INVALID_BINARY);
      require(Got == WEFT_PROGRAM_OK, S.Failed);
    });
    Guard.lock();
    B->Latest = Result;
    B->Status = Status   ? CL_BUILD_ERROR
                : Result ? CL_BUILD_SUCCESS
                         : CL_BUILD_NONE;
    Error = Error ? Error : Status;
  }
  return Error;
}

/// The callback may start the next build.
static void notify(Program &P, BuildCallback Notify, void *Data) {
  if (Notify)
    Nesting::call([Held = Ref(&P), Notify, Data] { Notify(Held.get(), Data); });
}

static void runAndNotify(Program &P, const std::vector<Build *> &Builds,
                         const char *Options, const Step &S,
                         BuildCallback Notify, void *Data) {
  require(Notify || !Data, CL_INVALID_VALUE);
  cl_int Error = run(P, Builds, Options, S);
  notify(P, Notify, Data);
  require(Error == CL_SUCCESS, Error);
}

static weft_source sourceOf(const Program &P, const char *Name = nullptr) {
  require(P.Source.has_value(), CL_INVALID_OPERATION);
  return {Name, P.Source->data(), P.Source->size()};
}

static weft_source codeOf(const Program &P) {
  return P.IL.empty() ? sourceOf(P)
                      : weft_source{"<SPIR-V>", P.IL.data(), P.IL.size()};
}

/// The compiler takes specialization constants as options.
static std::string withConstants(Program &P, const char *Options) {
  std::string All;
  std::lock_guard Guard(P.Lock);
  for (auto [Id, Bits] : P.Constants) {
    char Option[64];
    std::snprintf(Option, sizeof(Option), "-weft-constant=%u=0x%" PRIx64 " ",
                  Id, Bits);
    All += Option;
  }
  return All + Options;
}

static void buildProgram(cl_program Handle, cl_uint Count,
                         const cl_device_id *Devices, const char *Options,
                         BuildCallback Notify, void *Data) {
  Program &P = Program::from(Handle);
  std::vector<Build *> Builds = selectBuilds(P, Count, Devices);
  // What clLinkProgram made has none of these.
  require(P.Source || !P.IL.empty() || P.Builds.front().Loaded,
          CL_INVALID_OPERATION);
  auto Run = [&](const Build &B, const char *Options) {
    uint32_t Arch = B.Dev->Info.gpu_arch;
    if (B.Loaded)
      return Ref<Binary>::make(
          compiler().rebuild(B.Loaded->Program, Options, Arch));
    weft_source Source = codeOf(P);
    return Ref<Binary>::make(
        compiler().build(&Source, withConstants(P, Options).c_str(), Arch));
  };
  runAndNotify(P, Builds, Options,
               {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE, Run},
               Notify, Data);
}

static void compileProgram(cl_program Handle, cl_uint Count,
                           const cl_device_id *Devices, const char *Options,
                           cl_uint HeaderCount, const cl_program *Headers,
                           const char **HeaderNames, BuildCallback Notify,
                           void *Data) {
  Program &P = Program::from(Handle);
  std::vector<Build *> Builds = selectBuilds(P, Count, Devices);
  require(!HeaderCount == !Headers && !HeaderCount == !HeaderNames,
          CL_INVALID_VALUE);
  weft_source Source = codeOf(P);
  std::vector<weft_source> Files;
  for (cl_uint I = 0; I < HeaderCount; ++I) {
    require(HeaderNames[I], CL_INVALID_VALUE);
    Files.push_back(sourceOf(Program::from(Headers[I]), HeaderNames[I]));
  }
  auto Run = [&](const Build &B, const char *Options) {
    return Ref<Binary>::make(compiler().compile(
        &Source, Files.data(), Files.size(), withConstants(P, Options).c_str(),
        B.Dev->Info.gpu_arch));
  };
  runAndNotify(P, Builds, Options,
               {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE, Run},
               Notify, Data);
}

/// The objects and libraries that \p Inputs have for \p Dev. Either all of them
/// must have one, or none.
static std::vector<Ref<Binary>> partsFor(const Device &Dev,
                                         std::span<const cl_program> Inputs) {
  std::vector<Ref<Binary>> Parts;
  for (cl_program Handle : Inputs) {
    Program &Input = Program::from(Handle);
    std::lock_guard Guard(Input.Lock);
    for (const Build &B : Input.Builds) {
      if (B.Dev != &Dev)
        continue;
      require(B.status() != CL_BUILD_IN_PROGRESS && !B.isExecutable(),
              CL_INVALID_OPERATION);
      if (B.kind() != WEFT_PROGRAM_NONE)
        Parts.push_back(B.Latest);
    }
  }
  require(Parts.empty() || Parts.size() == Inputs.size(), CL_INVALID_OPERATION);
  return Parts;
}

/// Sets \p Result even if the link fails, so that its log can be read.
static void link(Ref<Program> &Result, Context &Ctx,
                 std::span<const cl_device_id> Selected, const char *Options,
                 std::span<const cl_program> Inputs) {
  std::vector<Device *> Devices;
  for (cl_device_id Dev : Selected)
    Devices.push_back(&Ctx.device(Dev));
  if (Devices.empty())
    Devices = Ctx.Devices;
  std::map<const Device *, std::vector<Ref<Binary>>> Parts;
  for (Device *Dev : Devices)
    if (auto Found = partsFor(*Dev, Inputs); !Found.empty())
      Parts[Dev] = std::move(Found);
  require(!Parts.empty(), CL_INVALID_OPERATION);

  auto Run = [&](const Build &B, const char *Options) -> Ref<Binary> {
    std::vector<const weft_program *> List;
    for (const Ref<Binary> &Part : Parts[B.Dev])
      List.push_back(Part->Program);
    if (List.empty())
      return nullptr;
    return Ref<Binary>::make(compiler().link(List.data(), List.size(), Options,
                                             B.Dev->Info.gpu_arch));
  };
  auto Made = Ref<Program>::make(Ctx, Devices, std::nullopt);
  cl_int Error = run(*Made, selectBuilds(*Made, 0, nullptr), Options,
                     {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, Run});
  if (Error == CL_SUCCESS || Error == CL_LINK_PROGRAM_FAILURE)
    Result = std::move(Made);
  require(Error == CL_SUCCESS, Error);
}

static cl_program linkProgram(cl_context Handle, cl_uint Count,
                              const cl_device_id *Devices, const char *Options,
                              cl_uint InputCount, const cl_program *Inputs,
                              BuildCallback Notify, void *Data, cl_int *Error) {
  Ref<Program> Result;
  cl_int Status = statusOf([&] {
    Context &Ctx = Context::from(Handle);
    require(!Count == !Devices && InputCount && Inputs && (Notify || !Data),
            CL_INVALID_VALUE);
    link(Result, Ctx, {Devices, Count}, Options, {Inputs, InputCount});
  });
  if (Error)
    *Error = Status;
  if (Result)
    notify(*Result, Notify, Data);
  return Result.take();
}

void addBuildEntries(cl_icd_dispatch &Table) {
  Table.clBuildProgram = entry<buildProgram>;
  Table.clCompileProgram = entry<compileProgram>;
  Table.clLinkProgram = linkProgram;
}

} // namespace weft::icd
