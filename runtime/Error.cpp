#include "Error.h"

#include <cstdarg>
#include <cstdio>
#include <exception>
#include <new>

using namespace weft::rt;

static thread_local Error LastError;

void weft::rt::fail(weft_result Code, const char *Format, ...) {
  Error E{Code};
  va_list Arguments;
  va_start(Arguments, Format);
  vsnprintf(E.Message, sizeof(E.Message), Format, Arguments);
  va_end(Arguments);
  throw E;
}

Error weft::rt::currentError() noexcept {
  try {
    throw;
  } catch (const Error &E) {
    return E;
  } catch (const std::bad_alloc &) {
    return {WEFT_ERROR_OUT_OF_MEMORY, "out of host memory"};
  } catch (const std::exception &Exception) {
    Error E{WEFT_ERROR_OUT_OF_RESOURCES};
    snprintf(E.Message, sizeof(E.Message), "%s", Exception.what());
    return E;
  }
}

weft_result weft::rt::report(const Error &E) noexcept {
  LastError = E;
  return E.Code;
}

const char *weft_last_error() { return LastError.Message; }

const char *weft_result_name(weft_result Result) {
#define NAME(Code)                                                             \
  case Code:                                                                   \
    return #Code
  switch (Result) {
    NAME(WEFT_SUCCESS);
    NAME(WEFT_ERROR_INVALID_VALUE);
    NAME(WEFT_ERROR_OUT_OF_MEMORY);
    NAME(WEFT_ERROR_INVALID_KERNEL);
    NAME(WEFT_ERROR_INVALID_ARGUMENT);
    NAME(WEFT_ERROR_INVALID_GLOBAL_SIZE);
    NAME(WEFT_ERROR_INVALID_GLOBAL_OFFSET);
    NAME(WEFT_ERROR_INVALID_LOCAL_SIZE);
    NAME(WEFT_ERROR_OUT_OF_RESOURCES);
    NAME(WEFT_ERROR_COMPILATION);
    NAME(WEFT_ERROR_DEPENDENCY);
    NAME(WEFT_ERROR_NO_DEVICE);
    NAME(WEFT_ERROR_DEVICE);
    NAME(WEFT_ERROR_CHECK);
    NAME(WEFT_ERROR_ABORTED);
  }
#undef NAME
  return "an unknown result";
}
