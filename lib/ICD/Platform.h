#ifndef WEFT_ICD_PLATFORM_H
#define WEFT_ICD_PLATFORM_H

#include "Object.h"

#include <string>
#include <string_view>
#include <vector>

namespace weft::icd {

class Platform : public Object<Platform, _cl_platform_id, CL_INVALID_PLATFORM> {
public:
  static Platform &get();

  static constexpr const char *Vendor = "Weft";
  static constexpr const char *Profile = "FULL_PROFILE";
  static constexpr cl_version Version = CL_MAKE_VERSION(3, 0, 0);
  static std::string versionText();
};

/// The extensions that add only to the API, separated by spaces.
#define WEFT_API_EXTENSIONS                                                    \
  "cl_khr_icd cl_khr_create_command_queue cl_khr_extended_versioning "         \
  "cl_khr_suggested_local_work_size cl_khr_il_program cl_khr_expect_assume "   \
  "cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration "         \
  "cl_intel_required_subgroup_size"

/// Each of the space-separated \p Names, paired with \p Version.
std::vector<cl_name_version> withVersion(std::string_view Names,
                                         cl_version Version);

} // namespace weft::icd

#endif // WEFT_ICD_PLATFORM_H
