/// \file
/// How an API call fails. The ICD is the one part of lib/ that does not link
/// LLVM, and it must survive std::bad_alloc anyway, so it throws; Entry.h turns
/// every exception into an error code before it can reach the program.

#ifndef WEFT_ICD_FAILURE_H
#define WEFT_ICD_FAILURE_H

#include "weft/weft.h"

#include <CL/cl_icd.h>

namespace weft::icd {

struct Failure {
  cl_int Code;
};

[[noreturn]] inline void fail(cl_int Code) { throw Failure{Code}; }

inline void require(bool Condition, cl_int Code) {
  if (!Condition) [[unlikely]]
    fail(Code);
}

inline cl_int toErrorCode(weft_result Result) {
  switch (Result) {
  case WEFT_SUCCESS:
    return CL_SUCCESS;
  case WEFT_ERROR_INVALID_VALUE:
    return CL_INVALID_VALUE;
  case WEFT_ERROR_OUT_OF_MEMORY:
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  case WEFT_ERROR_INVALID_KERNEL:
  case WEFT_ERROR_COMPILATION:
    return CL_INVALID_PROGRAM_EXECUTABLE;
  case WEFT_ERROR_INVALID_ARGUMENT:
    return CL_INVALID_KERNEL_ARGS;
  case WEFT_ERROR_INVALID_GLOBAL_SIZE:
    return CL_INVALID_GLOBAL_WORK_SIZE;
  case WEFT_ERROR_INVALID_GLOBAL_OFFSET:
    return CL_INVALID_GLOBAL_OFFSET;
  case WEFT_ERROR_INVALID_LOCAL_SIZE:
    return CL_INVALID_WORK_GROUP_SIZE;
  case WEFT_ERROR_DEPENDENCY:
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  case WEFT_ERROR_NO_DEVICE:
    return CL_DEVICE_NOT_AVAILABLE;
  default:
    return CL_OUT_OF_RESOURCES;
  }
}

} // namespace weft::icd

#endif // WEFT_ICD_FAILURE_H
