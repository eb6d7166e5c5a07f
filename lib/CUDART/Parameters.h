//===- Parameters.h - Functions that pass their arguments on ----*- C++ -*-===//
//
// `EACH3(PARAM, F)` declares the three parameters of the function F again, and
// `EACH3(ARG, F)` names them.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_PARAMETERS_H
#define WEFT_LIB_CUDART_PARAMETERS_H

#include <cstddef>
#include <tuple>

namespace weft::cuda {
template <typename Fn> struct Parts;
template <typename R, typename... Ps> struct Parts<R(Ps...)> {
  using Result = R;
  template <size_t I> using Param = std::tuple_element_t<I, std::tuple<Ps...>>;
};
} // namespace weft::cuda

#define PARAM(F, I) weft::cuda::Parts<decltype(F)>::Param<I> Arg##I
#define ARG(F, I) Arg##I

#define EACH0(X, F)
#define EACH1(X, F) X(F, 0)
#define EACH2(X, F) EACH1(X, F), X(F, 1)
#define EACH3(X, F) EACH2(X, F), X(F, 2)
#define EACH4(X, F) EACH3(X, F), X(F, 3)
#define EACH5(X, F) EACH4(X, F), X(F, 4)
#define EACH6(X, F) EACH5(X, F), X(F, 5)
#define EACH7(X, F) EACH6(X, F), X(F, 6)
#define EACH8(X, F) EACH7(X, F), X(F, 7)
#define EACH9(X, F) EACH8(X, F), X(F, 8)
#define EACH10(X, F) EACH9(X, F), X(F, 9)
#define EACH11(X, F) EACH10(X, F), X(F, 10)
#define EACH12(X, F) EACH11(X, F), X(F, 11)
#define EACH13(X, F) EACH12(X, F), X(F, 12)
#define EACH14(X, F) EACH13(X, F), X(F, 13)
#define EACH15(X, F) EACH14(X, F), X(F, 14)

#endif // WEFT_LIB_CUDART_PARAMETERS_H
