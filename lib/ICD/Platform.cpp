#include "Platform.h"
#include "Entry.h"

#include <algorithm>

namespace weft::icd {

Platform &Platform::get() {
  // Never destroyed, since programs make calls from their own exit handlers.
  return makeOnce([] { return new Platform; });
}

std::string Platform::versionText() {
  return std::string("OpenCL 3.0 Weft ") + weft_version();
}

std::vector<cl_name_version> withVersion(std::string_view Names,
                                         cl_version Version) {
  std::vector<cl_name_version> List;
  for (size_t Begin = 0, End; Begin < Names.size(); Begin = End + 1) {
    End = std::min(Names.find(' ', Begin), Names.size());
    List.push_back({Version, {}});
    Names.substr(Begin, End - Begin)
        .copy(List.back().name, CL_NAME_VERSION_MAX_NAME_SIZE - 1);
  }
  return List;
}

static void getPlatformIDs(cl_uint Capacity, cl_platform_id *Platforms,
                           cl_uint *Count) {
  require(Platforms ? Capacity > 0 : Count != nullptr, CL_INVALID_VALUE);
  if (Platforms)
    *Platforms = &Platform::get();
  if (Count)
    *Count = 1;
}

static void getPlatformInfo(Answer Out, cl_platform_id Handle,
                            cl_platform_info Name) {
  if (Handle)
    Platform::from(Handle);
  switch (Name) {
  case CL_PLATFORM_PROFILE:
    return Out.text(Platform::Profile);
  case CL_PLATFORM_VERSION:
    return Out.text(Platform::versionText());
  case CL_PLATFORM_NUMERIC_VERSION:
    return Out.value<cl_version>(Platform::Version);
  case CL_PLATFORM_NAME:
  case CL_PLATFORM_VENDOR:
    return Out.text(Platform::Vendor);
  case CL_PLATFORM_EXTENSIONS:
    return Out.text(WEFT_API_EXTENSIONS);
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    return Out.list(withVersion(WEFT_API_EXTENSIONS, CL_MAKE_VERSION(1, 0, 0)));
  case CL_PLATFORM_HOST_TIMER_RESOLUTION:
    return Out.value<cl_ulong>(1);
  case CL_PLATFORM_ICD_SUFFIX_KHR:
    return Out.text("WEFT");
  default:
    fail(CL_INVALID_VALUE);
  }
}

static void *findExtensionFunction(const char *Name) {
  const cl_icd_dispatch &Table = dispatchTable();
  auto Erased = [](auto *F) { return reinterpret_cast<void *>(F); };
  const std::pair<std::string_view, void *> Functions[] = {
      {"clIcdGetPlatformIDsKHR", Erased(Table.clGetPlatformIDs)},
      {"clCreateCommandQueueWithPropertiesKHR",
       Erased(Table.clCreateCommandQueueWithProperties)},
      {"clCreateProgramWithILKHR", Erased(Table.clCreateProgramWithIL)},
      {"clGetKernelSubGroupInfoKHR", Erased(Table.clGetKernelSubGroupInfoKHR)},
      {"clGetKernelSuggestedLocalWorkSizeKHR",
       Erased(getKernelSuggestedLocalWorkSize)}};
  for (auto [Known, Address] : Functions)
    if (Name && Known == Name)
      return Address;
  return Name ? findUSMFunction(Name) : nullptr;
}

static void *findExtensionFunctionFor(cl_platform_id Handle, const char *Name) {
  return Handle == &Platform::get() ? findExtensionFunction(Name) : nullptr;
}

// Unloading is a hint, and built kernels still need the compiler at launch.
static void unloadCompiler() {}
static void unloadPlatformCompiler(cl_platform_id Handle) {
  Platform::from(Handle);
}

void addPlatformEntries(cl_icd_dispatch &Table) {
  Table.clGetPlatformIDs = entry<getPlatformIDs>;
  Table.clGetPlatformInfo = entry<getPlatformInfo>;
  Table.clGetExtensionFunctionAddress = findExtensionFunction;
  Table.clGetExtensionFunctionAddressForPlatform = findExtensionFunctionFor;
  Table.clUnloadCompiler = entry<unloadCompiler>;
  Table.clUnloadPlatformCompiler = entry<unloadPlatformCompiler>;
}

} // namespace weft::icd
