//===- Forwarding.cpp - The functions that programs link with -------------===//
//
// Each passes its arguments to the runtime that the whole process uses.
//
//===----------------------------------------------------------------------===//

#include "Api.h"
#include "Discovery.h"
#include <atomic>
#include <tuple>

using namespace weft::cuda;

namespace {
template <typename Fn> struct Parts;
template <typename R, typename... Ps> struct Parts<R(Ps...)> {
  using Result = R;
  template <size_t I> using Param = std::tuple_element_t<I, std::tuple<Ps...>>;
};
} // namespace

template <typename Fn>
static Fn *resolve(std::atomic<Fn *> &Known, const char *Name) {
  if (!Known)
    Known = reinterpret_cast<Fn *>(findFunction(Name));
  return Known;
}

#define EACH0(X, F)
#define EACH1(X, F) X(F, 0)
#define EACH2(X, F) EACH1(X, F), X(F, 1)
#define EACH3(X, F) EACH2(X, F), X(F, 2)
#define EACH4(X, F) EACH3(X, F), X(F, 3)
#define EACH5(X, F) EACH4(X, F), X(F, 4)
#define EACH6(X, F) EACH5(X, F), X(F, 5)
#define EACH7(X, F) EACH6(X, F), X(F, 6)
#define EACH8(X, F) EACH7(X, F), X(F, 7)
#define PARAM(F, I) Parts<decltype(api::F)>::Param<I> Arg##I
#define ARG(F, I) Arg##I

#define FORWARD(Name, Like, Arity)                                             \
  extern "C" [[gnu::visibility("default")]] Parts<decltype(api::Like)>::Result \
  Name(EACH##Arity(PARAM, Like)) {                                             \
    static std::atomic<decltype(&api::Like)> Known;                            \
    return resolve(Known, #Name)(EACH##Arity(ARG, Like));                      \
  }

#define FUNCTION(Name, Arity) FORWARD(Name, Name, Arity)
#define IN_STREAM(Name, Arity, Suffix)                                         \
  FORWARD(Name, Name, Arity) FORWARD(Name##_##Suffix, Name, Arity)
#include "Functions.def"
