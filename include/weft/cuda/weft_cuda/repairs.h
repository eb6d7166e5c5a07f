/* What weft-nvcc writes into a program where nvcc is laxer than Clang. */

#ifndef WEFT_CUDA_REPAIRS_H
#define WEFT_CUDA_REPAIRS_H

/* The device then compiles the function only if a kernel calls it. */
#ifdef __CUDA_ARCH__
#define __weft_if_used inline
#else
#define __weft_if_used
#endif

namespace __weft {

/* An object that no constructor has run for. */
template <class _Tp> struct __bytes_of {
  __device__ _Tp &__get() { return *(_Tp *)__bytes; }

  char __bytes[sizeof(_Tp)] __attribute__((aligned(__alignof__(_Tp))));
};

/* `p + __in_bytes() + n` is n bytes after a `void *`. */
struct __in_bytes {
  template <class _Void> struct __from {
    __host__ __device__ _Void *operator+(ptrdiff_t __n) const {
      return (char *)__start + __n;
    }
    __host__ __device__ _Void *operator-(ptrdiff_t __n) const {
      return (char *)__start - __n;
    }

    _Void *__start;
  };
};
template <class _Void>
__host__ __device__ __in_bytes::__from<_Void> operator+(_Void *__p,
                                                        __in_bytes) {
  __in_bytes::__from<_Void> __result = {__p};
  return __result;
}

} // namespace __weft

#endif /* WEFT_CUDA_REPAIRS_H */
