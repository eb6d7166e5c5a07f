#include "Sampler.h"
#include "Entry.h"

namespace weft::icd {

// The addressing modes have the same order on both sides.
static_assert(WEFT_SAMPLER_EDGE *
                  (CL_ADDRESS_MIRRORED_REPEAT - CL_ADDRESS_NONE) ==
              WEFT_SAMPLER_MIRROR);

static uint32_t toBits(cl_ulong Normalized, cl_ulong Addressing,
                       cl_ulong Filter) {
  require(Normalized <= CL_TRUE && Addressing >= CL_ADDRESS_NONE &&
              Addressing <= CL_ADDRESS_MIRRORED_REPEAT &&
              (Filter == CL_FILTER_NEAREST || Filter == CL_FILTER_LINEAR),
          CL_INVALID_VALUE);
  return (Normalized ? WEFT_SAMPLER_NORMALIZED : 0) |
         WEFT_SAMPLER_EDGE * (Addressing - CL_ADDRESS_NONE) |
         (Filter == CL_FILTER_LINEAR ? WEFT_SAMPLER_LINEAR : 0);
}

static cl_sampler createSampler(cl_context Handle, cl_bool Normalized,
                                cl_addressing_mode Addressing,
                                cl_filter_mode Filter) {
  Context &Ctx = Context::from(Handle);
  return Ref<Sampler>::make(Ctx, toBits(Normalized, Addressing, Filter),
                            nullptr)
      .take();
}

static cl_sampler
createSamplerWithProperties(cl_context Handle,
                            const cl_sampler_properties *Properties) {
  Context &Ctx = Context::from(Handle);
  std::map<cl_sampler_properties, cl_ulong> Given;
  for (const cl_sampler_properties *P = Properties; P && *P; P += 2)
    require(Given.emplace(P[0], P[1]).second, CL_INVALID_VALUE);
  Given.insert({{CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE},
                {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
                {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST}});
  require(Given.size() == 3, CL_INVALID_VALUE);
  uint32_t Bits =
      toBits(Given[CL_SAMPLER_NORMALIZED_COORDS],
             Given[CL_SAMPLER_ADDRESSING_MODE], Given[CL_SAMPLER_FILTER_MODE]);
  return Ref<Sampler>::make(Ctx, Bits, Properties).take();
}

static void getSamplerInfo(Answer Out, cl_sampler Handle,
                           cl_sampler_info Name) {
  const Sampler &S = Sampler::from(Handle);
  switch (Name) {
  case CL_SAMPLER_REFERENCE_COUNT:
    return Out.value<cl_uint>(S.references());
  case CL_SAMPLER_CONTEXT:
    return Out.value<cl_context>(S.Ctx.get());
  case CL_SAMPLER_NORMALIZED_COORDS:
    return Out.value<cl_bool>((S.Bits & WEFT_SAMPLER_NORMALIZED) != 0);
  case CL_SAMPLER_ADDRESSING_MODE:
    return Out.value<cl_addressing_mode>(CL_ADDRESS_NONE +
                                         (S.Bits & WEFT_SAMPLER_ADDRESSING) /
                                             WEFT_SAMPLER_EDGE);
  case CL_SAMPLER_FILTER_MODE:
    return Out.value<cl_filter_mode>(
        S.Bits & WEFT_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
  case CL_SAMPLER_PROPERTIES:
    return Out.list(S.Properties);
  default:
    fail(CL_INVALID_VALUE);
  }
}

void addSamplerEntries(cl_icd_dispatch &Table) {
  Table.clCreateSampler = entry<createSampler>;
  Table.clCreateSamplerWithProperties = entry<createSamplerWithProperties>;
  Table.clRetainSampler = entry<Sampler::retainHandle>;
  Table.clReleaseSampler = entry<Sampler::releaseHandle>;
  Table.clGetSamplerInfo = entry<getSamplerInfo>;
}

} // namespace weft::icd
