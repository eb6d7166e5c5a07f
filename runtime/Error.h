// How failures travel inside the runtime: as exceptions, which `guarded` turns
// into a result and a message at the C interface.

#ifndef WEFT_RUNTIME_ERROR_H
#define WEFT_RUNTIME_ERROR_H

#include "weft/weft.h"

namespace weft::rt {

/// Its message is inline, so that running out of memory can be reported too.
struct Error {
  weft_result Code = WEFT_SUCCESS;
  char Message[1020] = "";
};

/// Throws an Error.
[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void
fail(weft_result Code, const char *Format, ...);

/// The exception being handled, as an Error. Call it only in a `catch`.
Error currentError() noexcept;

/// Sets the calling thread's weft_last_error(), and returns the code.
weft_result report(const Error &E) noexcept;

template <typename Fn> weft_result guarded(Fn &&Body) noexcept {
  try {
    Body();
    return WEFT_SUCCESS;
  } catch (...) {
    return report(currentError());
  }
}

/// Dereferences a parameter of the C interface.
template <typename T> T &required(T *Pointer, const char *Name) {
  if (!Pointer)
    fail(WEFT_ERROR_INVALID_VALUE, "'%s' is null", Name);
  return *Pointer;
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_ERROR_H
