#include "Context.h"
#include "Entry.h"
#include "Platform.h"

#include <cstdio>
#include <span>

namespace weft::icd {

Context::Context(std::vector<Device *> Devices,
                 const cl_context_properties *Properties, Listener Notify,
                 void *NotifyData)
    : Devices(std::move(Devices)), Properties(copyProperties(Properties)),
      Notify(Notify), NotifyData(NotifyData) {
  for (const Device *On : this->Devices) {
    if (On->isCPU())
      continue;
    weft_queue *Made;
    check(weft_queue_create(On->Runtime, WEFT_QUEUE_OUT_OF_ORDER, &Made));
    QueuePtr Owned(Made);
    TransferQueues[On] = std::move(Owned);
  }
}

Device &Context::device(cl_device_id Handle) const {
  auto Found = std::find(Devices.begin(), Devices.end(), Handle);
  require(Found != Devices.end(), CL_INVALID_DEVICE);
  return **Found;
}

cl_ulong Context::maxAllocation() const {
  cl_ulong Largest = 0;
  for (const Device *D : Devices)
    Largest = std::max(Largest, D->maxAllocation());
  return Largest;
}

void Context::report(weft_result Result) const {
  // No error code can explain these two, so their message must not be lost.
  bool NeedsMessage =
      Result == WEFT_ERROR_COMPILATION || Result == WEFT_ERROR_DEVICE;
  if (Notify)
    Notify(weft_last_error(), nullptr, 0, NotifyData);
  else if (NeedsMessage)
    std::fprintf(stderr, "weft: %s\n", weft_last_error());
  fail(toErrorCode(Result));
}

static void checkProperties(const cl_context_properties *List) {
  bool SawPlatform = false, SawUserSync = false;
  for (; List && *List; List += 2) {
    bool IsPlatform = List[0] == CL_CONTEXT_PLATFORM;
    require(IsPlatform || List[0] == CL_CONTEXT_INTEROP_USER_SYNC,
            CL_INVALID_PROPERTY);
    require(!std::exchange(IsPlatform ? SawPlatform : SawUserSync, true),
            CL_INVALID_PROPERTY);
    if (IsPlatform)
      require(reinterpret_cast<cl_platform_id>(List[1]) == &Platform::get(),
              CL_INVALID_PLATFORM);
    else
      require(List[1] == CL_TRUE || List[1] == CL_FALSE, CL_INVALID_PROPERTY);
  }
}

static cl_context createContext(const cl_context_properties *Properties,
                                cl_uint Count, const cl_device_id *Handles,
                                Context::Listener Notify, void *Data) {
  checkProperties(Properties);
  require(Handles && Count && (Notify || !Data), CL_INVALID_VALUE);
  std::vector<Device *> Devices;
  for (cl_device_id Handle : std::span(Handles, Count))
    if (!std::count(Devices.begin(), Devices.end(), Handle))
      Devices.push_back(&Device::from(Handle));
  return new Context(std::move(Devices), Properties, Notify, Data);
}

static cl_context createContextFromType(const cl_context_properties *Properties,
                                        cl_device_type Type,
                                        Context::Listener Notify, void *Data) {
  checkProperties(Properties);
  require(Notify || !Data, CL_INVALID_VALUE);
  return new Context(Device::ofType(Type), Properties, Notify, Data);
}

static void getContextInfo(Answer Out, cl_context Handle,
                           cl_context_info Name) {
  const Context &C = Context::from(Handle);
  switch (Name) {
  case CL_CONTEXT_REFERENCE_COUNT:
    return Out.value<cl_uint>(C.references());
  case CL_CONTEXT_NUM_DEVICES:
    return Out.value<cl_uint>(C.Devices.size());
  case CL_CONTEXT_DEVICES:
    return Out.list(C.Devices);
  case CL_CONTEXT_PROPERTIES:
    return Out.list(C.Properties);
  default:
    fail(CL_INVALID_VALUE);
  }
}

static void setContextDestructor(cl_context Handle,
                                 Destructors<cl_context>::Callback Notify,
                                 void *Data) {
  Context::from(Handle).OnDestroy.add(Notify, Data);
}

void addContextEntries(cl_icd_dispatch &Table) {
  Table.clCreateContext = entry<createContext>;
  Table.clCreateContextFromType = entry<createContextFromType>;
  Table.clRetainContext = entry<Context::retainHandle>;
  Table.clReleaseContext = entry<Context::releaseHandle>;
  Table.clGetContextInfo = entry<getContextInfo>;
  Table.clSetContextDestructorCallback = entry<setContextDestructor>;
}

} // namespace weft::icd
