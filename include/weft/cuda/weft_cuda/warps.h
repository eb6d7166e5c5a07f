/* CUDA's warp functions. Those without a mask are templates, so that they give
 * way to the stand-ins that programs define for them. They wait for no thread,
 * which is what an empty mask means to Weft. */

#ifndef WEFT_CUDA_WARPS_H
#define WEFT_CUDA_WARPS_H

__device__ inline void __syncwarp(unsigned __mask = ~0u) {
  __nvvm_bar_warp_sync(__mask);
}
__device__ inline unsigned __activemask() { return __nvvm_activemask(); }
__device__ inline unsigned __ballot_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_ballot_sync(__mask, __vote);
}
__device__ inline int __all_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_all_sync(__mask, __vote);
}
__device__ inline int __any_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_any_sync(__mask, __vote);
}
__device__ inline int __uni_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_uni_sync(__mask, __vote);
}

namespace __weft {

__device__ inline unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }

/* Applies _Move, which shuffles one word, to each word of a value. */
template <int _Move(unsigned, int, int, int), class _Tp>
__device__ _Tp __shuffle(unsigned __mask, _Tp __value, int __lane,
                         int __width) {
  int __words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(__words, &__value, sizeof(_Tp));
#pragma unroll
  for (unsigned __i = 0; __i < (sizeof(_Tp) + 3) / 4; ++__i)
    __words[__i] = _Move(__mask, __words[__i], __lane, __width);
  __builtin_memcpy(&__value, __words, sizeof(_Tp));
  return __value;
}

} // namespace __weft

#define WEFT_CUDA_SHUFFLE_OF(T, name, mode)                                    \
  __device__ inline T name##_sync(unsigned __mask, T __value, int __lane,      \
                                  int __width = 32) {                          \
    return __weft::__shuffle<__weft::__move_##mode>(__mask, __value, __lane,   \
                                                    __width);                  \
  }                                                                            \
  template <int = 0>                                                           \
  __device__ T name(T __value, int __lane, int __width = 32) {                 \
    return name##_sync(0, __value, __lane, __width);                           \
  }
#define WEFT_CUDA_SHUFFLE(name, mode, clamp)                                   \
  namespace __weft {                                                           \
  __device__ inline int __move_##mode(unsigned __mask, int __word, int __lane, \
                                      int __width) {                           \
    return __nvvm_shfl_sync_##mode##_i32(__mask, __word, __lane,               \
                                         (32 - __width) << 8 | clamp);         \
  }                                                                            \
  }                                                                            \
  WEFT_CUDA_SHUFFLE_OF(int, name, mode)                                        \
  WEFT_CUDA_SHUFFLE_OF(unsigned, name, mode)                                   \
  WEFT_CUDA_SHUFFLE_OF(long, name, mode)                                       \
  WEFT_CUDA_SHUFFLE_OF(unsigned long, name, mode)                              \
  WEFT_CUDA_SHUFFLE_OF(long long, name, mode)                                  \
  WEFT_CUDA_SHUFFLE_OF(unsigned long long, name, mode)                         \
  WEFT_CUDA_SHUFFLE_OF(float, name, mode)                                      \
  WEFT_CUDA_SHUFFLE_OF(double, name, mode)
WEFT_CUDA_SHUFFLE(__shfl, idx, 31)
WEFT_CUDA_SHUFFLE(__shfl_up, up, 0)
WEFT_CUDA_SHUFFLE(__shfl_down, down, 31)
WEFT_CUDA_SHUFFLE(__shfl_xor, bfly, 31)
#undef WEFT_CUDA_SHUFFLE
#undef WEFT_CUDA_SHUFFLE_OF

#define WEFT_CUDA_MATCH(T, Word, bits)                                         \
  __device__ inline unsigned __match_any_sync(unsigned __mask, T __value) {    \
    return __nvvm_match_any_sync_i##bits(__mask,                               \
                                         __builtin_bit_cast(Word, __value));   \
  }                                                                            \
  __device__ inline unsigned __match_all_sync(unsigned __mask, T __value,      \
                                              int *__agree) {                  \
    return __nvvm_match_all_sync_i##bits##p(                                   \
        __mask, __builtin_bit_cast(Word, __value), __agree);                   \
  }
WEFT_CUDA_MATCH(int, int, 32)
WEFT_CUDA_MATCH(unsigned, int, 32)
WEFT_CUDA_MATCH(float, int, 32)
WEFT_CUDA_MATCH(long, long, 64)
WEFT_CUDA_MATCH(unsigned long, long, 64)
WEFT_CUDA_MATCH(long long, long, 64)
WEFT_CUDA_MATCH(unsigned long long, long, 64)
WEFT_CUDA_MATCH(double, long, 64)
#undef WEFT_CUDA_MATCH

#define WEFT_CUDA_REDUCE(T, name, operation)                                   \
  __device__ inline T __reduce_##name##_sync(unsigned __mask, T __value) {     \
    return __nvvm_redux_sync_##operation(__value, __mask);                     \
  }
WEFT_CUDA_REDUCE(int, add, add)
WEFT_CUDA_REDUCE(int, min, min)
WEFT_CUDA_REDUCE(int, max, max)
WEFT_CUDA_REDUCE(unsigned, add, add)
WEFT_CUDA_REDUCE(unsigned, min, umin)
WEFT_CUDA_REDUCE(unsigned, max, umax)
WEFT_CUDA_REDUCE(unsigned, and, and)
WEFT_CUDA_REDUCE(unsigned, or, or)
WEFT_CUDA_REDUCE(unsigned, xor, xor)
#undef WEFT_CUDA_REDUCE

#endif /* WEFT_CUDA_WARPS_H */
