/* The functions by which kernels read textures, and read and write surfaces.
 * Each takes an object or a reference. */

#ifndef WEFT_CUDA_TEXTURES_H
#define WEFT_CUDA_TEXTURES_H

#pragma clang system_header
#pragma clang attribute push(__attribute__((nodebug)),                         \
                             apply_to = hasType(functionType))

#include "sampling.h"
#include "texture_references.h"

/* Only Weft's own runtime makes the objects that this code understands. */
#ifdef __WEFT_NVCC__
#define WEFT_CUDA_FUNCTION __device__ inline
#else
#define WEFT_CUDA_FUNCTION                                                     \
  WEFT_CUDA_LACKS("textures and surfaces, except in weft-nvcc")                \
  __device__ inline
#endif
#define WEFT_CUDA_LIST(...) __VA_ARGS__

namespace __weft {

template <class _Reference>
__device__ inline const __texture &__bound_to(const _Reference &__ref) {
  return __state_of(*(const unsigned long long *)&__ref);
}

/* What a reference to texels of type _Tp gives. */
template <class _Tp, cudaTextureReadMode> struct __fetched {
  typedef _Tp __type;
};
template <class _Tp> struct __fetched<_Tp, cudaReadModeNormalizedFloat> {
  typedef typename __texel<_Tp>::__normalized __type;
};

/* What it gives for four texels. */
template <class _Tp> struct __four_of;
template <> struct __four_of<char> {
  typedef char4 __type;
};
#define WEFT_CUDA_FOUR(T, name)                                                \
  template <> struct __four_of<T> {                                            \
    typedef name##4 __type;                                                    \
  };
#define WEFT_CUDA_FOURS(name, T)                                               \
  WEFT_CUDA_FOUR(T, name)                                                      \
  WEFT_CUDA_FOUR(name##1, name)                                                \
  WEFT_CUDA_FOUR(name##2, name)                                                \
  WEFT_CUDA_FOUR(name##4, name)
WEFT_CUDA_FOR_EACH_ELEMENT(WEFT_CUDA_FOURS)
#undef WEFT_CUDA_FOURS
#undef WEFT_CUDA_FOUR

/* Where a surface has the value at byte __x of a row, or null for none. */
template <class _Tp>
__device__ inline _Tp *__on_surface(const __texture &__t, int __x, int __y,
                                    int __z, cudaSurfaceBoundaryMode __mode) {
  unsigned __count = __t.__row_bytes / sizeof(_Tp);
  int __i = __x >> __builtin_ctz(sizeof(_Tp));
  if (__mode == cudaBoundaryModeClamp) {
    __i = max(min(__i, int(__count) - 1), 0);
    __y = max(min(__y, int(__t.__height) - 1), 0);
    __z = max(min(__z, int(__t.__depth) - 1), 0);
  }
  if (unsigned(__i) < __count && unsigned(__y) < __t.__height &&
      unsigned(__z) < __t.__depth)
    return (_Tp *)(__t.__texels +
                   (size_t(__z) * __t.__height + __y) * __t.__row_bytes) +
           __i;
  if (__mode == cudaBoundaryModeTrap)
    __weft_fail(cudaErrorIllegalAddress, 0, 0, 0, 0);
  return 0;
}

} // namespace __weft

/* --- Textures ------------------------------------------------------------ */

/* `value` is a _Tp from the texture `__t`. */
#define WEFT_CUDA_OF_OBJECT(name, params, ...)                                 \
  template <class _Tp>                                                         \
  WEFT_CUDA_FUNCTION _Tp name(cudaTextureObject_t __object,                    \
                              WEFT_CUDA_LIST params) {                         \
    const __weft::__texture &__t = __weft::__state_of(__object);               \
    return __VA_ARGS__;                                                        \
  }                                                                            \
  template <class _Tp>                                                         \
  WEFT_CUDA_FUNCTION void name(_Tp *__out, cudaTextureObject_t __object,       \
                               WEFT_CUDA_LIST params) {                        \
    const __weft::__texture &__t = __weft::__state_of(__object);               \
    *__out = __VA_ARGS__;                                                      \
  }
#define WEFT_CUDA_TEXTURE(name, type, params, ...)                             \
  WEFT_CUDA_OF_OBJECT(name, params, __VA_ARGS__)                               \
  template <class _Up, cudaTextureReadMode _Mode>                              \
  WEFT_CUDA_FUNCTION typename __weft::__fetched<_Up, _Mode>::__type name(      \
      const WEFT_CUDA_TEXTURE_REFERENCE<_Up, cudaTextureType##type, _Mode>     \
          &__ref,                                                              \
      WEFT_CUDA_LIST params) {                                                 \
    typedef typename __weft::__fetched<_Up, _Mode>::__type _Tp;                \
    const __weft::__texture &__t = __weft::__bound_to(__ref);                  \
    return __VA_ARGS__;                                                        \
  }
#define WEFT_CUDA_SAMPLED(type, shape, params, ...)                            \
  WEFT_CUDA_TEXTURE(                                                           \
      tex##type, type, params,                                                 \
      __weft::__sample<_Tp, __weft::__shape_##shape>(__t, __VA_ARGS__))        \
  WEFT_CUDA_TEXTURE(tex##type##Lod, type,                                      \
                    (WEFT_CUDA_LIST params, float __level),                    \
                    __weft::__sample_level<_Tp, __weft::__shape_##shape>(      \
                        __t, __VA_ARGS__, __level))
#define WEFT_CUDA_CUBE(type, params, layer)                                    \
  WEFT_CUDA_TEXTURE(tex##type, type, params,                                   \
                    __weft::__sample_cube<_Tp>(__t, __x, __y, __z, layer, 0))  \
  WEFT_CUDA_TEXTURE(                                                           \
      tex##type##Lod, type, (WEFT_CUDA_LIST params, float __level),            \
      __weft::__sample_cube<_Tp>(__t, __x, __y, __z, layer, __level))

WEFT_CUDA_TEXTURE(tex1Dfetch, 1D, (int __x), __weft::__fetch<_Tp>(__t, __x))
WEFT_CUDA_SAMPLED(1D, 1d, (float __x), __x, 0, 0)
WEFT_CUDA_SAMPLED(2D, 2d, (float __x, float __y), __x, __y, 0)
WEFT_CUDA_SAMPLED(3D, 3d, (float __x, float __y, float __z), __x, __y, __z)
WEFT_CUDA_SAMPLED(1DLayered, 1da, (float __x, int __layer), __x, __layer, 0)
WEFT_CUDA_SAMPLED(2DLayered, 2da, (float __x, float __y, int __layer), __x, __y,
                  __layer)
WEFT_CUDA_CUBE(Cubemap, (float __x, float __y, float __z), 0)
WEFT_CUDA_CUBE(CubemapLayered, (float __x, float __y, float __z, int __layer),
               __layer)
WEFT_CUDA_OF_OBJECT(tex2Dgather, (float __x, float __y, int __channel = 0),
                    __weft::__gather<_Tp>(__t, __x, __y, __channel))

template <class _Up, cudaTextureReadMode _Mode>
WEFT_CUDA_FUNCTION typename __weft::__four_of<
    typename __weft::__fetched<_Up, _Mode>::__type>::__type
tex2Dgather(
    const WEFT_CUDA_TEXTURE_REFERENCE<_Up, cudaTextureType2D, _Mode> &__ref,
    float __x, float __y, int __channel = 0) {
  typedef typename __weft::__fetched<_Up, _Mode>::__type _One;
  return __weft::__gather<typename __weft::__four_of<_One>::__type>(
      __weft::__bound_to(__ref), __x, __y, __channel);
}

#define WEFT_CUDA_NO_GRADIENTS(type)                                           \
  template <class _Tp = float>                                                 \
  __device__ _Tp tex##type##Grad(...)                                          \
      WEFT_CUDA_LACKS("choosing a texture's level by gradients");
WEFT_CUDA_NO_GRADIENTS(1D)
WEFT_CUDA_NO_GRADIENTS(2D)
WEFT_CUDA_NO_GRADIENTS(3D)
WEFT_CUDA_NO_GRADIENTS(1DLayered)
WEFT_CUDA_NO_GRADIENTS(2DLayered)
WEFT_CUDA_NO_GRADIENTS(Cubemap)
WEFT_CUDA_NO_GRADIENTS(CubemapLayered)
#undef WEFT_CUDA_NO_GRADIENTS

/* --- Surfaces ------------------------------------------------------------ */

#define WEFT_CUDA_SURFACE_OF(Handle, state, type, params, ...)                 \
  template <class _Tp>                                                         \
  WEFT_CUDA_FUNCTION _Tp surf##type##read(Handle __s, WEFT_CUDA_LIST params,   \
                                          cudaSurfaceBoundaryMode __mode =     \
                                              cudaBoundaryModeTrap) {          \
    _Tp *__at = __weft::__on_surface<_Tp>(state(__s), __VA_ARGS__, __mode);    \
    return __at ? *__at : _Tp();                                               \
  }                                                                            \
  template <class _Tp>                                                         \
  WEFT_CUDA_FUNCTION void surf##type##read(                                    \
      _Tp *__out, Handle __s, WEFT_CUDA_LIST params,                           \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    _Tp *__at = __weft::__on_surface<_Tp>(state(__s), __VA_ARGS__, __mode);    \
    *__out = __at ? *__at : _Tp();                                             \
  }                                                                            \
  template <class _Tp>                                                         \
  WEFT_CUDA_FUNCTION void surf##type##write(                                   \
      _Tp __value, Handle __s, WEFT_CUDA_LIST params,                          \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {                 \
    if (_Tp *__at =                                                            \
            __weft::__on_surface<_Tp>(state(__s), __VA_ARGS__, __mode))        \
      *__at = __value;                                                         \
  }
#define WEFT_CUDA_SURFACE(type, ...)                                           \
  typedef const WEFT_CUDA_SURFACE_REFERENCE<void, cudaSurfaceType##type>       \
      &__weft_surface##type;                                                   \
  WEFT_CUDA_SURFACE_OF(cudaSurfaceObject_t, __weft::__state_of, type,          \
                       __VA_ARGS__)                                            \
  WEFT_CUDA_SURFACE_OF(__weft_surface##type, __weft::__bound_to, type,         \
                       __VA_ARGS__)

WEFT_CUDA_SURFACE(1D, (int __x), __x, 0, 0)
WEFT_CUDA_SURFACE(2D, (int __x, int __y), __x, __y, 0)
WEFT_CUDA_SURFACE(3D, (int __x, int __y, int __z), __x, __y, __z)
WEFT_CUDA_SURFACE(1DLayered, (int __x, int __layer), __x, 0, __layer)
WEFT_CUDA_SURFACE(2DLayered, (int __x, int __y, int __layer), __x, __y, __layer)
WEFT_CUDA_SURFACE(Cubemap, (int __x, int __y, int __face), __x, __y, __face)
WEFT_CUDA_SURFACE(CubemapLayered, (int __x, int __y, int __face), __x, __y,
                  __face)

#undef WEFT_CUDA_SURFACE
#undef WEFT_CUDA_SURFACE_OF
#undef WEFT_CUDA_CUBE
#undef WEFT_CUDA_SAMPLED
#undef WEFT_CUDA_TEXTURE
#undef WEFT_CUDA_OF_OBJECT
#undef WEFT_CUDA_LIST
#undef WEFT_CUDA_FUNCTION

#pragma clang attribute pop

#endif /* WEFT_CUDA_TEXTURES_H */
