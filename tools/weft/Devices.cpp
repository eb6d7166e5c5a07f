//===- Devices.cpp - weft devices -----------------------------------------===//

#include "Devices.h"
#include "Command.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace weft;

static Error listDevices();
Command weft::DevicesCommand("devices", "List the devices that run kernels",
                             listDevices);

static cl::opt<bool> AsJSON("json", cl::desc("Print JSON"),
                            cl::sub(DevicesCommand));

Error weft::toError(weft_result Result) {
  if (Result == WEFT_SUCCESS)
    return Error::success();
  return createStringError(Twine(weft_last_error()));
}

Expected<weft_device *> weft::findDevice(StringRef Name) {
  if (Name == "cpu")
    return weft_cpu_device();
  StringRef Number = Name == "cuda" ? "cuda:0" : Name;
  bool IsGPU = Number.consume_front("cuda:");
  uint16_t Index;
  if (!to_integer(Number, Index, 10))
    return createStringError("unknown device '" + Name +
                             "'; expected cpu, cuda or cuda:N");
  weft_device *Device;
  if (Error Err = toError(weft_device_get(Index + IsGPU, &Device)))
    return Err;
  return Device;
}

static std::string getName(unsigned Index) {
  return Index ? "cuda:" + utostr(Index - 1) : "cpu";
}

static json::Object toJSON(unsigned Index, const weft_device_info &Info) {
  return json::Object{{"device", getName(Index)},
                      {"name", json::fixUTF8(Info.name)},
                      {"compute_units", Info.compute_units},
                      {"gpu_arch", Info.gpu_arch},
                      {"vector_bytes", Info.vector_bytes},
                      {"memory_bytes", Info.memory_bytes},
                      {"max_local_bytes", Info.max_local_bytes},
                      {"max_group_items", Info.max_group_items}};
}

static void print(unsigned Index, const weft_device_info &Info) {
  outs() << getName(Index) << ": " << Info.name << '\n'
         << "  compute units    " << Info.compute_units << '\n';
  if (Info.gpu_arch)
    outs() << "  architecture     sm_" << Info.gpu_arch << '\n';
  else
    outs() << "  vector width     " << Info.vector_bytes * 8 << " bits\n";
  outs() << "  memory           " << (Info.memory_bytes >> 20) << " MiB\n"
         << "  local memory     " << (Info.max_local_bytes >> 10) << " KiB\n"
         << "  items per group  " << Info.max_group_items << '\n';
}

static Error listDevices() {
  json::Array List;
  for (unsigned Index : seq(weft_device_count())) {
    weft_device *Device;
    if (Error Err = toError(weft_device_get(Index, &Device)))
      return Err;
    if (AsJSON)
      List.push_back(toJSON(Index, *weft_device_get_info(Device)));
    else
      print(Index, *weft_device_get_info(Device));
  }
  if (AsJSON)
    outs() << formatv("{0:2}\n", json::Value(std::move(List)));
  return Error::success();
}
