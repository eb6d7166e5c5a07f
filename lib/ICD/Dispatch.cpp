/// \file
/// The dispatch table, and the three symbols by which a loader finds it.

#include "Dispatch.h"
#include "weft/Process/Fork.h"

using namespace weft::icd;

const cl_icd_dispatch &weft::icd::dispatchTable() {
  return makeOnce([] {
    static cl_icd_dispatch Table;
    addBuildEntries(Table);
    addContextEntries(Table);
    addDeviceEntries(Table);
    addDeviceInfoEntries(Table);
    addEventEntries(Table);
    addImageEntries(Table);
    addImageTransferEntries(Table);
    addKernelEntries(Table);
    addKernelInfoEntries(Table);
    addLaunchEntries(Table);
    addMemoryEntries(Table);
    addPlatformEntries(Table);
    addProgramEntries(Table);
    addQueueEntries(Table);
    addSamplerEntries(Table);
    addSVMEntries(Table);
    addTransferEntries(Table);
    addUnsupportedEntries(Table);
    return &Table;
  });
}

cl_int clIcdGetPlatformIDsKHR(cl_uint Capacity, cl_platform_id *Platforms,
                              cl_uint *Count) {
  return dispatchTable().clGetPlatformIDs(Capacity, Platforms, Count);
}

cl_int clGetPlatformInfo(cl_platform_id Platform, cl_platform_info Name,
                         size_t Capacity, void *Value, size_t *Size) {
  return dispatchTable().clGetPlatformInfo(Platform, Name, Capacity, Value,
                                           Size);
}

void *clGetExtensionFunctionAddress(const char *Name) {
  return dispatchTable().clGetExtensionFunctionAddress(Name);
}
