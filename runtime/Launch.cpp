#include "Launch.h"
#include "Arithmetic.h"
#include "Buffer.h"
#include "Geometry.h"
#include "Images.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstring>

using namespace weft::rt;

[[noreturn]] static void refuseArgument(const weft_kernel &Kernel,
                                        uint32_t Index, const char *Why) {
  const weft_param &Param = Kernel.params[Index];
  fail(WEFT_ERROR_INVALID_ARGUMENT, "argument %u of kernel '%s' (%s %s) %s",
       Index, Kernel.name, Param.type_name, Param.name, Why);
}

static void store(Launch &L, const weft_param &Param, uint64_t Value) {
  memcpy(&L.Args[Param.offset], &Value, sizeof(Value));
}

static void bindValue(Launch &L, uint32_t Index, const weft_arg &Arg) {
  const weft_param &Param = L.Source->params[Index];
  if (Arg.kind != WEFT_ARG_VALUE || !Arg.data)
    refuseArgument(*L.Source, Index, "needs a value");
  if (Arg.size != Param.size)
    refuseArgument(*L.Source, Index, "was given a value of another size");
  if (Arg.scalar && Param.scalar && Arg.scalar != Param.scalar)
    refuseArgument(*L.Source, Index, "was given a value of another type");
  std::copy_n(static_cast<const std::byte *>(Arg.data), Param.size,
              L.Args.begin() + Param.offset);
}

static void bindPointer(Launch &L, const weft_device &Device, uint32_t Index,
                        const weft_arg &Arg) {
  if (Arg.kind != WEFT_ARG_BUFFER && Arg.kind != WEFT_ARG_POINTER)
    refuseArgument(*L.Source, Index, "needs a buffer or a pointer");
  if (!Arg.data)
    return;
  const weft_param &Param = L.Source->params[Index];
  if (Arg.kind == WEFT_ARG_POINTER) {
    auto [Begin, End] = reachableFrom(Arg.data);
    L.Extents.push_back({Index, Begin, End});
    return store(L, Param, uintptr_t(Arg.data));
  }
  auto *Buffer = static_cast<weft_buffer *>(const_cast<void *>(Arg.data));
  if (&Buffer->Device != &Device)
    refuseArgument(*L.Source, Index, "is a buffer of another device");
  if (Arg.size > Buffer->Size)
    refuseArgument(*L.Source, Index, "has an offset past its buffer's end");
  auto Begin = uintptr_t(Buffer->Address);
  L.Extents.push_back(
      {Index, Begin, Begin + Buffer->Size, Ref<Counted>(Buffer)});
  store(L, Param, Begin + Arg.size);
}

/// Also fills in the parameters from \p Implied on, and moves that past them.
static void bindImage(Launch &L, const weft_device &Device, uint32_t Index,
                      const weft_arg &Arg, uint32_t &Implied) {
  if (Arg.kind != WEFT_ARG_IMAGE || !Arg.data)
    refuseArgument(*L.Source, Index, "needs an image");
  const auto &Image = *static_cast<const weft_image *>(Arg.data);
  for (uint32_t Value : describeImage(Image, L.Source->params[Index]))
    memcpy(&L.Args[L.Source->params[Implied++].offset], &Value, sizeof(Value));
  bindPointer(L, Device, Index, weft_buffer_arg(Image.buffer));
}

/// Binds all but the `local` arguments, whose places depend on the code.
/// Returns the bytes of those.
static uint64_t bindArguments(Launch &L, const weft_device &Device,
                              const weft_launch &Request) {
  const weft_kernel &Kernel = *L.Source;
  uint32_t Count = weft_argument_count(&Kernel), Implied = Count;
  if (Request.arg_count != Count)
    fail(WEFT_ERROR_INVALID_ARGUMENT, "kernel '%s' takes %u arguments, not %zu",
         Kernel.name, Count, Request.arg_count);
  L.Args = std::vector<std::byte>(Kernel.args_size);
  L.Extents.reserve(Kernel.param_count);
  uint64_t LocalBytes = 0;
  for (uint32_t I = 0; I != Count; ++I) {
    const weft_arg &Arg = (&required(Request.args, "launch->args"))[I];
    if (Arg.kind == WEFT_ARG_UNSET)
      refuseArgument(Kernel, I, "is not set");
    if (Kernel.params[I].kind == WEFT_PARAM_VALUE)
      bindValue(L, I, Arg);
    else if (weft_image_type_of_flags(Kernel.params[I].flags))
      bindImage(L, Device, I, Arg, Implied);
    else if (Kernel.params[I].kind != WEFT_PARAM_LOCAL)
      bindPointer(L, Device, I, Arg);
    else if (Arg.kind == WEFT_ARG_LOCAL && Arg.size)
      LocalBytes = saturatingAdd(LocalBytes, Arg.size);
    else
      refuseArgument(Kernel, I, "needs a size of local memory");
  }
  return LocalBytes;
}

static bool buffersAreDisjoint(const Launch &L) {
  auto MayBeWritten = [&](const Extent &E) {
    const weft_param &Param = L.Source->params[E.Param];
    return Param.kind != WEFT_PARAM_CONSTANT &&
           !(Param.flags & WEFT_PARAM_NEVER_WRITTEN);
  };
  for (const Extent &A : L.Extents)
    if (MayBeWritten(A))
      for (const Extent &B : L.Extents)
        if (&A != &B && A.Begin < B.End && B.Begin < A.End)
          return false;
  return true;
}

static bool buffersAreSmall(const Launch &L) {
  return std::ranges::all_of(
      L.Extents, [](const Extent &E) { return E.End - E.Begin <= 1u << 30; });
}

const weft_kernel &weft::rt::specialize(const weft_kernel &Kernel,
                                        const weft_code_request &Request) {
  if (!Kernel.specialize)
    return Kernel;
  char Message[sizeof(Error::Message)];
  Message[0] = 0;
  if (const weft_kernel *Result =
          Kernel.specialize(&Kernel, &Request, Message, sizeof(Message)))
    return *Result;
  fail(errno == ENOMEM ? WEFT_ERROR_OUT_OF_MEMORY : WEFT_ERROR_COMPILATION,
       "kernel '%s' could not be compiled: %s", Kernel.name, Message);
}

static void layOutScratch(Launch &L, weft_device &Device,
                          const weft_launch &Request) {
  L.ScratchBytes = Device.reservedScratch(*L.Kernel, L.Geometry);
  auto Place = [&](uint64_t Bytes) {
    uint64_t Offset = roundUp(L.ScratchBytes, WEFT_LOCAL_ALIGNMENT);
    L.ScratchBytes = saturatingAdd(Offset, Bytes);
    return Offset;
  };
  for (uint32_t I = 0; I != L.Source->param_count; ++I) {
    if (L.Source->params[I].kind != WEFT_PARAM_LOCAL)
      continue;
    uint64_t Offset = Place(Request.args[I].size);
    store(L, L.Source->params[I], Offset);
    L.LocalExtents.push_back({I, Offset, L.ScratchBytes});
  }
  // Even if it is empty, this tells the kernel where local memory ends.
  L.Geometry.dynamic_local_offset = Place(Request.dynamic_local_bytes);
}

Launch::Launch(weft_device &Device, const weft_launch &Request,
               bool ArePlaceholders)
    : Source(&required(Request.kernel, "launch->kernel")), Kernel(Source),
      Geometry(makeGeometry(Device.Info, *Source, Request.range)),
      Release(Request.release), ReleaseData(Request.release_data) {
  if (std::ranges::any_of(Request.reserved, std::identity()))
    fail(WEFT_ERROR_INVALID_VALUE, "the launch's reserved fields are not 0");
  Geometry.dynamic_local_bytes = Request.dynamic_local_bytes;
  uint64_t LocalBytes = saturatingAdd(
      bindArguments(*this, Device, Request),
      saturatingAdd(Source->local_bytes, Request.dynamic_local_bytes));
  if (LocalBytes > Device.Info.max_local_bytes)
    fail(WEFT_ERROR_OUT_OF_RESOURCES,
         "kernel '%s' needs %" PRIu64
         " bytes of local memory, and the device has %" PRIu64,
         Source->name, LocalBytes, Device.Info.max_local_bytes);
  if (empty())
    return;

  if (buffersAreDisjoint(*this))
    Geometry.facts |= WEFT_FACT_DISJOINT_BUFFERS;
  if (buffersAreSmall(*this))
    Geometry.facts |= WEFT_FACT_SMALL_BUFFERS;
  // A GPU finds more facts, and asks for its code itself.
  if (!Device.Info.gpu_arch)
    Kernel =
        &specialize(*Source, {.geometry = &Geometry,
                              .args = ArePlaceholders ? nullptr : Args.data(),
                              .facts = Geometry.facts,
                              .threads = Device.Info.compute_units});
  layOutScratch(*this, Device, Request);
  Device.prepare(*this);
}

Launch::~Launch() {
  if (Accepted && Release)
    Release(ReleaseData);
}

/// Null buffers, values of zero, the least local memory and \p Image.
static weft_arg placeholder(const weft_param &Param, const void *Zeros,
                            const weft_image &Image) {
  if (weft_image_type_of_flags(Param.flags))
    return weft_image_arg(&Image);
  if (Param.kind == WEFT_PARAM_VALUE)
    return weft_value_arg(Zeros, Param.size);
  return Param.kind == WEFT_PARAM_LOCAL ? weft_local_arg(1)
                                        : weft_buffer_arg(nullptr);
}

weft_result weft_get_kernel_usage(weft_device *Device,
                                  const weft_kernel *Kernel,
                                  const weft_range *Range,
                                  weft_kernel_usage *Usage) {
  return guarded([&] {
    std::vector<std::byte> Zeros(required(Kernel, "kernel").args_size + 1);
    std::vector<weft_arg> Args;
    // No memory lies behind it, since nothing is launched.
    auto Pixel = makeRef<weft_buffer>(required(Device, "device"), 4);
    weft_image Image = {
        Pixel.get(), WEFT_ORDER_RGBA, WEFT_CHANNEL_UNORM8, {1, 1, 1}};
    for (uint32_t I = 0; I != weft_argument_count(Kernel); ++I)
      Args.push_back(placeholder(Kernel->params[I], Zeros.data(), Image));
    Launch L(required(Device, "device"),
             {Kernel, Args.data(), Args.size(), required(Range, "range")},
             /*ArePlaceholders=*/true);
    required(Usage, "usage") = {0, uint32_t(volume(L.Geometry.local_size)),
                                L.Kernel->local_bytes};
    if (L.Code)
      L.Code->refine(*Usage);
  });
}
