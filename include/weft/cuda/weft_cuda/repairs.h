/* What Weft writes into a program where nvcc is laxer than Clang. */

#ifndef WEFT_CUDA_REPAIRS_H
#define WEFT_CUDA_REPAIRS_H

/* The device then compiles the function only if a kernel calls it. */
#ifdef __CUDA_ARCH__
#define __weft_if_used inline
#else
#define __weft_if_used
#endif

namespace __weft {

/* An object that no constructor or destructor runs for. */
template <class _Tp> union __unconstructed {
  __device__ __unconstructed() {}
  __device__ ~__unconstructed() {}

  _Tp __all;
};

/* A pointer as a number. Nothing else can be cast to this. */
struct __address {
  template <class _Tp>
  __host__ __device__ explicit __address(_Tp *__p) : __bits((size_t)__p) {}
  __host__ __device__ operator size_t() const { return __bits; }

  size_t __bits;
};

/* `p + __in_bytes() + n` is n bytes after a `void *`. In a template `p` may be
 * another pointer too, and then it is `p + n`. */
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
template <class _Tp> __host__ __device__ _Tp *operator+(_Tp *__p, __in_bytes) {
  return __p;
}
#define WEFT_CUDA_IN_BYTES(Void)                                               \
  __host__ __device__ inline __in_bytes::__from<Void> operator+(Void *__p,     \
                                                                __in_bytes) {  \
    __in_bytes::__from<Void> __result = {__p};                                 \
    return __result;                                                           \
  }
WEFT_CUDA_IN_BYTES(void)
WEFT_CUDA_IN_BYTES(const void)
WEFT_CUDA_IN_BYTES(volatile void)
#undef WEFT_CUDA_IN_BYTES

} // namespace __weft

#endif /* WEFT_CUDA_REPAIRS_H */
