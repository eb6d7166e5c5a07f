#ifndef WEFT_ICD_SAMPLER_H
#define WEFT_ICD_SAMPLER_H

#include "Context.h"

namespace weft::icd {

/// A kernel takes a copy of Bits, so a sampler may be released at any time.
class Sampler : public Object<Sampler, _cl_sampler, CL_INVALID_SAMPLER>,
                public Counted<Sampler> {
public:
  Sampler(Context &Ctx, uint32_t Bits, const cl_sampler_properties *Properties)
      : Ctx(&Ctx), Bits(Bits), Properties(copyProperties(Properties)) {}

  const Ref<Context> Ctx;
  /// weft_sampler_flag bits.
  const uint32_t Bits;
  /// As the program gave them, with the final 0.
  const std::vector<cl_sampler_properties> Properties;
};

} // namespace weft::icd

#endif // WEFT_ICD_SAMPLER_H
