/* A group's copies. They are made at once, so a wait is only a barrier. */

#ifndef WEFT_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define WEFT_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
#pragma clang system_header

namespace cooperative_groups {

template <class _Word, class _Group>
__device__ void __copy_as(const _Group &__group, void *__to, const void *__from,
                          size_t __bytes) {
  for (size_t __i = __group.thread_rank(); __i < __bytes / sizeof(_Word);
       __i += __group.size())
    ((_Word *)__to)[__i] = ((const _Word *)__from)[__i];
}

/* The size is a number of bytes, or a cuda::aligned_size_t. */
template <class _Group, class _Tp, class _Bytes>
__device__ void memcpy_async(const _Group &__group, _Tp *__to,
                             const _Tp *__from, const _Bytes &__size) {
  size_t __bytes = __size;
  if (((size_t)__to | (size_t)__from | __bytes) % sizeof(int))
    __copy_as<char>(__group, __to, __from, __bytes);
  else
    __copy_as<int>(__group, __to, __from, __bytes);
}

/* These sizes count elements, and the smaller one holds. */
template <class _Group, class _Tp, class _Room, class _Count>
__device__ size_t memcpy_async(const _Group &__group, _Tp *__to,
                               const _Room &__room, const _Tp *__from,
                               const _Count &__count) {
  size_t __elements = min(size_t(__room), size_t(__count));
  cooperative_groups::memcpy_async(__group, __to, __from,
                                   __elements * sizeof(_Tp));
  return __elements;
}

template <class _Group> __device__ void wait(const _Group &__group) {
  __group.sync();
}
template <unsigned, class _Group>
__device__ void wait_prior(const _Group &__group) {
  __group.sync();
}

} // namespace cooperative_groups
#endif

#endif /* WEFT_CUDA_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H */
