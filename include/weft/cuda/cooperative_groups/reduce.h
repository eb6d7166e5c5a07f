/* Reductions and scans over a tile or coalesced threads. */

#ifndef WEFT_CUDA_COOPERATIVE_GROUPS_REDUCE_H
#define WEFT_CUDA_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
#pragma clang system_header

namespace cooperative_groups {

#define WEFT_CUDA_OPERATOR(name, ...)                                          \
  template <class _Tp> struct name {                                           \
    __device__ _Tp operator()(_Tp __a, _Tp __b) const { return __VA_ARGS__; }  \
  };
WEFT_CUDA_OPERATOR(plus, __a + __b)
WEFT_CUDA_OPERATOR(less, __b < __a ? __b : __a)
WEFT_CUDA_OPERATOR(greater, __a < __b ? __b : __a)
WEFT_CUDA_OPERATOR(bit_and, __a &__b)
WEFT_CUDA_OPERATOR(bit_or, __a | __b)
WEFT_CUDA_OPERATOR(bit_xor, __a ^ __b)
#undef WEFT_CUDA_OPERATOR

template <class _Group, class _Tp, class _Op = plus<_Tp>>
__device__ _Tp inclusive_scan(const _Group &__group, _Tp __value,
                              _Op __op = {}) {
  for (unsigned __by = 1; __by < __group.size(); __by *= 2) {
    _Tp __before = __group.shfl_up(__value, __by);
    if (__group.thread_rank() >= __by)
      __value = __op(__before, __value);
  }
  return __value;
}

template <class _Group, class _Tp, class _Op = plus<_Tp>>
__device__ _Tp exclusive_scan(const _Group &__group, _Tp __value,
                              _Op __op = {}) {
  _Tp __before = __group.shfl_up(inclusive_scan(__group, __value, __op), 1);
  return __group.thread_rank() ? __before : _Tp();
}

template <class _Group, class _Tp, class _Op>
__device__ _Tp reduce(const _Group &__group, _Tp __value, _Op __op) {
  return __group.shfl(inclusive_scan(__group, __value, __op),
                      __group.size() - 1);
}

} // namespace cooperative_groups
#endif

#endif /* WEFT_CUDA_COOPERATIVE_GROUPS_REDUCE_H */
