//===- Calls.cpp - What happens around every call of the runtime ----------===//

#include "Discovery.h"
#include "Streams.h"
#include <string_view>

using namespace weft::cuda;

template <auto Function, typename... Params>
static cudaError_t callAnyTime(Params... Args) {
  try {
    return report(Function(Args...));
  } catch (const std::bad_alloc &) {
    return report(cudaErrorMemoryAllocation);
  }
}

template <auto Function, typename... Params>
static cudaError_t callOnDevice(Params... Args) {
  if (cudaError_t Error = getNoticedError())
    return report(Error);
  return callAnyTime<Function>(Args...);
}

template <auto Function, typename... Params>
static cudaError_t callPerThread(Params... Args) {
  PerThreadDefault Scope;
  return callOnDevice<Function>(Args...);
}

AnyFunction weft::cuda::weft_cuda_find_own_function(const char *Name) {
  std::string_view Wanted = Name;
#define OFFER(Exported, Like, Function)                                        \
  if (Wanted == #Exported)                                                     \
    return reinterpret_cast<AnyFunction>(                                      \
        static_cast<decltype(&api::Like)>(Function));
#define PLAIN(F, Arity) OFFER(F, F, api::F)
#define ANY_TIME(F, Arity) OFFER(F, F, callAnyTime<api::F>)
#define ON_DEVICE(F, Arity) OFFER(F, F, callOnDevice<api::F>)
#define IN_STREAM(F, Arity, Suffix)                                            \
  ON_DEVICE(F, Arity) OFFER(F##_##Suffix, F, callPerThread<api::F>)
#include "Functions.def"
  return nullptr;
}
