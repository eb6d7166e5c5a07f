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

/* --- Tiles of several warps ---------------------------------------------- */

#define WEFT_CUDA_IF_WIDE typename std::enable_if<(_Size > 32), _Tp>::type

template <unsigned _Size, class _Parent, class _Tp, class _Op = plus<_Tp>>
__device__ WEFT_CUDA_IF_WIDE
inclusive_scan(const thread_block_tile<_Size, _Parent> &__tile, _Tp __value,
               _Op __op = {}) {
  __value = inclusive_scan(__tile.__warp(), __value, __op);
  unsigned __before = __tile.thread_rank() / 32;
  _Tp __sum = __tile.__combine_warps(__value, __before, __op);
  return __before ? _Tp(__op(__sum, __value)) : __value;
}

template <unsigned _Size, class _Parent, class _Tp, class _Op = plus<_Tp>>
__device__ WEFT_CUDA_IF_WIDE
exclusive_scan(const thread_block_tile<_Size, _Parent> &__tile, _Tp __value,
               _Op __op = {}) {
  __value = inclusive_scan(__tile.__warp(), __value, __op);
  unsigned __before = __tile.thread_rank() / 32;
  _Tp __sum = __tile.__combine_warps(__value, __before, __op);
  _Tp __in_warp = __tile.__warp().shfl_up(__value, 1);
  if (__tile.thread_rank() % 32 == 0)
    return __before ? __sum : _Tp();
  return __before ? _Tp(__op(__sum, __in_warp)) : __in_warp;
}

template <unsigned _Size, class _Parent, class _Tp, class _Op>
__device__ WEFT_CUDA_IF_WIDE
reduce(const thread_block_tile<_Size, _Parent> &__tile, _Tp __value, _Op __op) {
  return __tile.__combine_warps(inclusive_scan(__tile.__warp(), __value, __op),
                                _Size / 32, __op);
}

#undef WEFT_CUDA_IF_WIDE

/* --- Results that go to a cuda::atomic or to memory ---------------------- */

#define WEFT_CUDA_UPDATE(name, fetch)                                          \
  template <class _Target, class _Tp, class _Up>                               \
  __device__ _Tp __update(_Target &__to, _Tp __value, name<_Up>) {             \
    return __to.fetch(__value);                                                \
  }
WEFT_CUDA_UPDATE(plus, fetch_add)
WEFT_CUDA_UPDATE(less, fetch_min)
WEFT_CUDA_UPDATE(greater, fetch_max)
WEFT_CUDA_UPDATE(bit_and, fetch_and)
WEFT_CUDA_UPDATE(bit_or, fetch_or)
WEFT_CUDA_UPDATE(bit_xor, fetch_xor)
#undef WEFT_CUDA_UPDATE
template <class _Target, class _Tp, class _Op>
__device__ _Tp __update(_Target &__to, _Tp __value, _Op __op) {
  _Tp __old = __to.load();
  while (!__to.compare_exchange_weak(__old, __op(__old, __value)))
    ;
  return __old;
}

template <class _Group, class _Target, class _Tp, class _Op>
__device__ void reduce_update_async(const _Group &__group, _Target &&__to,
                                    _Tp __value, _Op __op) {
  __value = reduce(__group, __value, __op);
  if (__group.thread_rank() == 0)
    __update(__to, __value, __op);
}

template <class _Group, class _Target, class _Tp, class _Op>
__device__ auto reduce_store_async(const _Group &__group, _Target &&__to,
                                   _Tp __value, _Op __op)
    -> decltype(__to.store(__value)) {
  __value = reduce(__group, __value, __op);
  if (__group.thread_rank() == 0)
    __to.store(__value);
}
template <class _Group, class _Tp, class _Op>
__device__ void reduce_store_async(const _Group &__group, _Tp *__to,
                                   _Tp __value, _Op __op) {
  __value = reduce(__group, __value, __op);
  if (__group.thread_rank() == 0)
    *__to = __value;
}

/* Adds the group's total to __to, and gives all threads its old value. */
template <class _Group, class _Target, class _Tp, class _Op>
__device__ _Tp __reserve(const _Group &__group, _Target &__to, _Tp __value,
                         _Op __op) {
  __value = reduce(__group, __value, __op);
  if (__group.thread_rank() == 0)
    __value = __update(__to, __value, __op);
  return __group.shfl(__value, 0);
}

template <class _Group, class _Target, class _Tp, class _Op = plus<_Tp>>
__device__ _Tp inclusive_scan_update(const _Group &__group, _Target &&__to,
                                     _Tp __value, _Op __op = {}) {
  _Tp __old = __reserve(__group, __to, __value, __op);
  return __op(__old, inclusive_scan(__group, __value, __op));
}

template <class _Group, class _Target, class _Tp, class _Op = plus<_Tp>>
__device__ _Tp exclusive_scan_update(const _Group &__group, _Target &&__to,
                                     _Tp __value, _Op __op = {}) {
  _Tp __old = __reserve(__group, __to, __value, __op);
  _Tp __before = exclusive_scan(__group, __value, __op);
  return __group.thread_rank() ? _Tp(__op(__old, __before)) : __old;
}

} // namespace cooperative_groups
#endif

#endif /* WEFT_CUDA_COOPERATIVE_GROUPS_REDUCE_H */
