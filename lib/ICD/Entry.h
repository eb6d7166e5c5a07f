/// \file
/// Makes OpenCL entry points from functions that throw Failure. The function's
/// signature says which of the API's conventions to add:
///
///   void f(A...)               cl_int clF(A...)
///   R   *f(A...)               R     *clF(A..., cl_int *errcode_ret)
///   void f(Answer, A...)       cl_int clF(A..., size, value, size_ret)
///   void f(Command &, A...)    cl_int clF(queue, A..., n, wait_list, event)
///   R   *f(Command &, A...)    R     *clF(the same, cl_int *errcode_ret)
///
/// The last two are in Command.h.

#ifndef WEFT_ICD_ENTRY_H
#define WEFT_ICD_ENTRY_H

#include "Answer.h"
#include "Failure.h"
#include "weft/Process/Headroom.h"

#include <exception>

namespace weft::icd {

template <typename Body> cl_int statusOf(Body Run) {
  try {
    Run();
    return CL_SUCCESS;
  } catch (const Failure &Failed) {
    return Failed.Code;
  } catch (const std::exception &) {
    return CL_OUT_OF_HOST_MEMORY;
  }
}

template <typename Body> auto resultOf(cl_int *Error, Body Run) {
  prepareThreadForFailure();
  decltype(Run()) Result = nullptr;
  cl_int Status = statusOf([&] { Result = Run(); });
  if (Error)
    *Error = Status;
  return Result;
}

template <auto F> struct Entry;

template <typename... A, void (*F)(A...)> struct Entry<F> {
  static cl_int call(A... Args) {
    return statusOf([&] { F(Args...); });
  }
};

template <typename R, typename... A, R *(*F)(A...)> struct Entry<F> {
  static R *call(A... Args, cl_int *Error) {
    return resultOf(Error, [&] { return F(Args...); });
  }
};

template <typename... A, void (*F)(Answer, A...)> struct Entry<F> {
  static cl_int call(A... Args, size_t Capacity, void *Value, size_t *Size) {
    return statusOf([&] { F({Capacity, Value, Size}, Args...); });
  }
};

template <auto F> constexpr auto entry = &Entry<F>::call;

} // namespace weft::icd

#endif // WEFT_ICD_ENTRY_H
