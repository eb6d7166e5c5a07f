/* CUDA's loads and stores with a hint for a GPU's caches. All but __ldg may be
 * used to poll, and tell Weft so by being non-temporal. */

#ifndef WEFT_CUDA_CACHE_HINTS_H
#define WEFT_CUDA_CACHE_HINTS_H

namespace __weft {

/* What moves a _Tp in one access: itself, or else a vector of its size. */
template <class _Tp, bool = __is_class(_Tp)> struct __carrier {
  typedef _Tp type;
};
template <class _Tp, bool = sizeof(_Tp) % 4 == 0> struct __vector_for {
  typedef float type
      __attribute__((vector_size(sizeof(_Tp)), aligned(alignof(_Tp))));
};
template <class _Tp> struct __vector_for<_Tp, false> {
  typedef char type
      __attribute__((vector_size(sizeof(_Tp)), aligned(alignof(_Tp))));
};
template <class _Tp> struct __carrier<_Tp, true> : __vector_for<_Tp> {};

template <class _Tp>
using __has_carrier =
    std::integral_constant<bool, !(sizeof(_Tp) & (sizeof(_Tp) - 1)) &&
                                     sizeof(_Tp) == alignof(_Tp)>;

template <class _Tp> __device__ _Tp __load(const _Tp *__p, std::true_type) {
  typedef typename __carrier<_Tp>::type _Carrier;
  _Carrier __bits = __builtin_nontemporal_load((const _Carrier *)__p);
  _Tp __value;
  __builtin_memcpy(&__value, &__bits, sizeof(_Tp));
  return __value;
}
template <class _Tp>
__device__ void __store(_Tp *__p, _Tp __value, std::true_type) {
  typedef typename __carrier<_Tp>::type _Carrier;
  _Carrier __bits;
  __builtin_memcpy(&__bits, &__value, sizeof(_Tp));
  __builtin_nontemporal_store(__bits, (_Carrier *)__p);
}

/* CUDA has no such functions for other types, but programs define them. */
template <class _Tp> __device__ _Tp __load(const _Tp *__p, std::false_type) {
  return *__p;
}
template <class _Tp>
__device__ void __store(_Tp *__p, _Tp __value, std::false_type) {
  *__p = __value;
}

} // namespace __weft

/* Programs for older GPUs define templates of `const T *` by these names. */
template <class _Ptr> __device__ __typeof_unqual__(*_Ptr()) __ldg(_Ptr __p) {
  return *__p;
}
#define WEFT_CUDA_LOAD(name)                                                   \
  template <class _Ptr> __device__ __typeof_unqual__(*_Ptr()) name(_Ptr __p) { \
    typedef __typeof_unqual__(*__p) _Tp;                                       \
    return __weft::__load((const _Tp *)__p, __weft::__has_carrier<_Tp>());     \
  }
#define WEFT_CUDA_STORE(name)                                                  \
  template <class _Tp, class _Up> __device__ void name(_Tp *__p, _Up __v) {    \
    __weft::__store<_Tp>(__p, __v, __weft::__has_carrier<_Tp>());              \
  }
WEFT_CUDA_LOAD(__ldca)
WEFT_CUDA_LOAD(__ldcg)
WEFT_CUDA_LOAD(__ldcs)
WEFT_CUDA_LOAD(__ldlu)
WEFT_CUDA_LOAD(__ldcv)
WEFT_CUDA_STORE(__stwb)
WEFT_CUDA_STORE(__stcg)
WEFT_CUDA_STORE(__stcs)
WEFT_CUDA_STORE(__stwt)
#undef WEFT_CUDA_STORE
#undef WEFT_CUDA_LOAD

#endif /* WEFT_CUDA_CACHE_HINTS_H */
