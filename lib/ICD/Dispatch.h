#ifndef WEFT_ICD_DISPATCH_H
#define WEFT_ICD_DISPATCH_H

#include <CL/cl_icd.h>
#include <string_view>

namespace weft::icd {

/// The table through which the loader calls us. It has no null slot.
const cl_icd_dispatch &dispatchTable();

// Each fills in the entry points of the file with its name.
void addBuildEntries(cl_icd_dispatch &Table);
void addContextEntries(cl_icd_dispatch &Table);
void addDeviceEntries(cl_icd_dispatch &Table);
void addDeviceInfoEntries(cl_icd_dispatch &Table);
void addEventEntries(cl_icd_dispatch &Table);
void addImageEntries(cl_icd_dispatch &Table);
void addImageTransferEntries(cl_icd_dispatch &Table);
void addKernelEntries(cl_icd_dispatch &Table);
void addKernelInfoEntries(cl_icd_dispatch &Table);
void addLaunchEntries(cl_icd_dispatch &Table);
void addMemoryEntries(cl_icd_dispatch &Table);
void addPlatformEntries(cl_icd_dispatch &Table);
void addProgramEntries(cl_icd_dispatch &Table);
void addQueueEntries(cl_icd_dispatch &Table);
void addSamplerEntries(cl_icd_dispatch &Table);
void addSVMEntries(cl_icd_dispatch &Table);
void addTransferEntries(cl_icd_dispatch &Table);
void addUnsupportedEntries(cl_icd_dispatch &Table);

/// An entry point of cl_intel_unified_shared_memory, or null.
void *findUSMFunction(std::string_view Name);

/// The one other entry point that has no slot in the table.
cl_int getKernelSuggestedLocalWorkSize(cl_command_queue Queue, cl_kernel Kernel,
                                       cl_uint Dims, const size_t *Offset,
                                       const size_t *Global, size_t *Local);

} // namespace weft::icd

#endif // WEFT_ICD_DISPATCH_H
