//===- Forwarding.cpp - The functions that programs link with -------------===//
//
// Each passes its arguments to the runtime that the whole process uses.
//
//===----------------------------------------------------------------------===//

#include "Api.h"
#include "Discovery.h"
#include "Parameters.h"
#include <atomic>

using namespace weft::cuda;

template <typename Fn>
static Fn *resolve(std::atomic<Fn *> &Known, const char *Name) {
  if (!Known)
    Known = reinterpret_cast<Fn *>(findFunction(Name));
  return Known;
}

#define FORWARD(Name, Like, Arity)                                             \
  extern "C" [[gnu::visibility("default")]] Parts<decltype(api::Like)>::Result \
  Name(EACH##Arity(PARAM, api::Like)) {                                        \
    static std::atomic<decltype(&api::Like)> Known;                            \
    return resolve(Known, #Name)(EACH##Arity(ARG, Like));                      \
  }

#define FUNCTION(Name, Arity) FORWARD(Name, Name, Arity)
#define IN_STREAM(Name, Arity, Suffix)                                         \
  FORWARD(Name, Name, Arity) FORWARD(Name##_##Suffix, Name, Arity)
#include "Functions.def"
