/* How a kernel samples a texture, by the accesses of weft/IR/Images.h. As on a
 * GPU, a fetch gives four words of 32 bits, which the texture's format decides.
 * The type that a program names only picks among them. */

#ifndef WEFT_CUDA_SAMPLING_H
#define WEFT_CUDA_SAMPLING_H

#include "texture_state.h"

namespace __weft {

typedef float __floats __attribute__((ext_vector_type(4)));
typedef int __ints __attribute__((ext_vector_type(4)));

/* --- Types of texels ----------------------------------------------------- */

/* `__normalized` is what a reference to them gives as normalized floats.
 * `__format` is that of a texture which holds just this type. */
template <class _Tp> struct __texel;

#define WEFT_CUDA_TEXEL(T, Words, Normalized, order, channel, ...)             \
  template <> struct __texel<T> {                                              \
    typedef Words __words;                                                     \
    typedef Normalized __normalized;                                           \
    static const unsigned __format = order | (channel) << 16;                  \
    __device__ static T __from(Words __w) { return __VA_ARGS__; }              \
  };
#define WEFT_CUDA_TEXELS(name, T, Words, channel)                              \
  WEFT_CUDA_TEXEL(T, Words, float, __order_r, channel, __w.x)                  \
  WEFT_CUDA_TEXEL(name##1, Words, float1, __order_r, channel,                  \
                  make_##name##1(__w.x))                                       \
  WEFT_CUDA_TEXEL(name##2, Words, float2, __order_rg, channel,                 \
                  make_##name##2(__w.x, __w.y))                                \
  WEFT_CUDA_TEXEL(name##4, Words, float4, __order_rgba, channel,               \
                  make_##name##4(__w.x, __w.y, __w.z, __w.w))
WEFT_CUDA_TEXEL(char, __ints, float, __order_r, __channel_int8, __w.x)
WEFT_CUDA_TEXELS(char, signed char, __ints, __channel_int8)
WEFT_CUDA_TEXELS(short, short, __ints, __channel_int8 + 1)
WEFT_CUDA_TEXELS(int, int, __ints, __channel_int8 + 2)
WEFT_CUDA_TEXELS(uchar, unsigned char, __ints, __channel_uint8)
WEFT_CUDA_TEXELS(ushort, unsigned short, __ints, __channel_uint8 + 1)
WEFT_CUDA_TEXELS(uint, unsigned, __ints, __channel_uint8 + 2)
WEFT_CUDA_TEXELS(float, float, __floats, __channel_float)
#undef WEFT_CUDA_TEXELS
#undef WEFT_CUDA_TEXEL

/* --- Shapes -------------------------------------------------------------- */

/* A shape's `__read` takes the layer as its last coordinate. `__axes` has a bit
 * for each of the others. */
#define WEFT_CUDA_READ(shape, Words, words, C, c, height)                      \
  __device__ Words __read_##shape##_##words##c(                                \
      const void *, unsigned, unsigned, unsigned, unsigned, unsigned,          \
      unsigned, unsigned, C, C,                                                \
      C) __asm__("weft.image.read." #shape "." #words "." #c);                 \
  __device__ inline void __read(__shape_##shape, const __texture &__t,         \
                                unsigned __format, unsigned __sampler, C __x,  \
                                C __y, C __z, Words &__out) {                  \
    __out = __read_##shape##_##words##c(                                       \
        __t.__texels, __format, __t.__width, __t.height, __t.__depth,          \
        __t.__row_texels, __t.__height, __sampler, __x, __y, __z);             \
  }
#define WEFT_CUDA_SHAPE(shape, axes, height)                                   \
  struct __shape_##shape {                                                     \
    static const unsigned __axes = axes;                                       \
  };                                                                           \
  WEFT_CUDA_READ(shape, __floats, f, float, f, height)                         \
  WEFT_CUDA_READ(shape, __ints, i, float, f, height)
WEFT_CUDA_SHAPE(1d, 1, __height)
WEFT_CUDA_SHAPE(2d, 3, __height)
WEFT_CUDA_SHAPE(3d, 7, __height)
WEFT_CUDA_SHAPE(1da, 1, __depth)
WEFT_CUDA_SHAPE(2da, 3, __height)
WEFT_CUDA_READ(1d, __floats, f, int, i, __height)
WEFT_CUDA_READ(1d, __ints, i, int, i, __height)
#undef WEFT_CUDA_SHAPE
#undef WEFT_CUDA_READ

/* --- Sampling ------------------------------------------------------------ */

__device__ inline const __texture &__state_of(unsigned long long __object) {
  return *(const __texture *)__object;
}

__device__ inline float __clamped(float __x, float __least, float __most) {
  return __builtin_fminf(__builtin_fmaxf(__x, __least), __most);
}

/* The hardware's weights have eight fractional bits. */
__device__ inline float __to_256ths(float __x) {
  return __builtin_floorf(__x * 256 + 0.5f) * (1.0f / 256);
}

/* How much of a sample's weight along one axis is not the border's. */
__device__ inline float __inner_weight(unsigned __sampler, float __x,
                                       float __size) {
  if (__sampler & __sampler_normalized)
    __x *= __size;
  if (!(__sampler & __sampler_linear))
    return __x >= 0 && __x < __size;
  __x = __to_256ths(__x - 0.5f);
  return __clamped(__builtin_fminf(__x + 1, __size - __x), 0, 1);
}

/* An image's border is zero. That of integers has the bits of the floats. */
__device__ inline void __add_border(__floats &__sum, __floats __color,
                                    float __weight) {
  __sum += __weight != 0 ? __color * __weight : __floats(0);
}
__device__ inline void __add_border(__ints &__sum, __floats __color,
                                    float __weight) {
  __sum = __weight != 0 ? (__ints)__color : __sum;
}

/* These are long, so weft-nvcc inlines them only into a kernel that has few
 * reads. It knows them by their name. */
#define WEFT_CUDA_ANY_FORMAT __device__ inline __attribute__((noinline, pure))

template <class _Words>
WEFT_CUDA_ANY_FORMAT _Words __any_format(const __texture &__t, int __x) {
  _Words __words;
  __read(__shape_1d(), __t, __t.__format, __sampler_border, __x, 0, 0, __words);
  return __words;
}

template <class _Shape, class _Words>
WEFT_CUDA_ANY_FORMAT _Words __any_format(const __texture &__t,
                                         unsigned __sampler, float __x,
                                         float __y, float __z) {
  _Words __sum;
  __read(_Shape(), __t, __t.__format, __sampler | __sampler_8_bit_weights, __x,
         __y, __z, __sum);
  if (unsigned __axes = __t.__colored_axes & _Shape::__axes) {
    float __inner = 1;
    if (__axes & 1)
      __inner *= __inner_weight(__sampler, __x, __t.__width);
    if (__axes & 2)
      __inner *= __inner_weight(__sampler, __y, __t.__height);
    if (__axes & 4)
      __inner *= __inner_weight(__sampler, __z, __t.__depth);
    const float *__c = __t.__border;
    __add_border(__sum, __floats{__c[0], __c[1], __c[2], __c[3]}, 1 - __inner);
  }
  return __sum;
}
#undef WEFT_CUDA_ANY_FORMAT

/* Most textures are plain arrays of the type that is read from them, which
 * takes a few instructions where the general case takes dozens. */
template <class _Tp, class _Shape>
__device__ inline _Tp __sample(const __texture &__t, float __x, float __y,
                               float __z) {
  typedef __texel<_Tp> _Texel;
  typename _Texel::__words __words;
  const unsigned __linear = __sampler_edge | __sampler_linear;
  bool __is_plain = __t.__format == _Texel::__format;
  if (__is_plain && __t.__sampler == __sampler_edge)
    __read(_Shape(), __t, _Texel::__format, __sampler_edge, __x, __y, __z,
           __words);
  else if (_Texel::__format >> 16 == __channel_float && __is_plain &&
           __t.__sampler == __linear)
    __read(_Shape(), __t, _Texel::__format, __linear | __sampler_8_bit_weights,
           __x, __y, __z, __words);
  else
    __words = __any_format<_Shape, typename _Texel::__words>(__t, __t.__sampler,
                                                             __x, __y, __z);
  return _Texel::__from(__words);
}

/* Whatever the modes of the texture, an index outside it gives zero. */
template <class _Tp>
__device__ inline _Tp __fetch(const __texture &__t, int __x) {
  typedef __texel<_Tp> _Texel;
  typename _Texel::__words __words;
  if (__t.__format == _Texel::__format)
    __read(__shape_1d(), __t, _Texel::__format, __sampler_border, __x, 0, 0,
           __words);
  else
    __words = __any_format<typename _Texel::__words>(__t, __x);
  return _Texel::__from(__words);
}

__device__ inline void __blend(__floats &__sum, __floats __next,
                               float __weight) {
  __sum += (__next - __sum) * __weight;
}
/* A texture of integers cannot be filtered. */
__device__ inline void __blend(__ints &, __ints, float) {}

template <class _Tp, class _Shape>
__device__ inline _Tp __sample_level(const __texture &__t, float __x, float __y,
                                     float __z, float __level) {
  typedef typename __texel<_Tp>::__words _Words;
  __level = __clamped(__level + __t.__level_bias, __t.__least_level,
                      __t.__most_level);
  __level = __to_256ths(__clamped(__level, 0, __t.__levels - 1));
  unsigned __first = __t.__blends_levels ? __level : __level + 0.5f;
  float __weight = __t.__blends_levels ? __level - __first : 0;
  _Words __sum = 0;
#pragma nounroll
  for (unsigned __i = 0; __i != 1 + (__weight != 0); ++__i) {
    _Words __words = __any_format<_Shape, _Words>((&__t)[__first + __i],
                                                  __t.__sampler, __x, __y, __z);
    if (__i)
      __blend(__sum, __words, __weight);
    else
      __sum = __words;
  }
  return __texel<_Tp>::__from(__sum);
}

/* One channel of the four texels that a linear filter would blend,
 * counterclockwise from that of the second row and the first column. */
template <class _Tp>
__device__ inline _Tp __gather(const __texture &__t, float __x, float __y,
                               int __channel) {
  typedef typename __texel<_Tp>::__words _Words;
  bool __is_normalized = __t.__sampler & __sampler_normalized;
  float __width = __is_normalized ? __t.__width : 1;
  float __height = __is_normalized ? __t.__height : 1;
  __x = __builtin_floorf(__to_256ths(__x * __width - 0.5f)) + 0.5f;
  __y = __builtin_floorf(__to_256ths(__y * __height - 0.5f)) + 0.5f;
  _Words __four = 0;
#pragma nounroll
  for (int __i = 0; __i != 4; ++__i) {
    _Words __words = __any_format<__shape_2d, _Words>(
        __t, __t.__sampler & ~__sampler_linear,
        (__x + (__i == 1 || __i == 2)) / __width, (__y + (__i < 2)) / __height,
        0);
    __four = _Words{__four.y, __four.z, __four.w, __words[__channel & 3]};
  }
  return __texel<_Tp>::__from(__four);
}

/* The face of a cube that a direction points at, as z, and the place on it. */
__device__ inline float3 __on_cube(float __x, float __y, float __z) {
  float __a = __builtin_fabsf(__x), __b = __builtin_fabsf(__y),
        __c = __builtin_fabsf(__z);
  float __major, __s, __t, __face;
  if (__a > __b && __a > __c)
    __major = __a, __s = __x < 0 ? __z : -__z, __t = -__y, __face = __x < 0;
  else if (__b > __c)
    __major = __b, __s = __x, __t = __y < 0 ? -__z : __z,
    __face = 2 + (__y < 0);
  else
    __major = __c, __s = __z < 0 ? -__x : __x, __t = -__y,
    __face = 4 + (__z < 0);
  return make_float3((__s / __major + 1) / 2, (__t / __major + 1) / 2, __face);
}

template <class _Tp>
__device__ inline _Tp __sample_cube(const __texture &__t, float __x, float __y,
                                    float __z, int __layer, float __level) {
  float3 __at = __on_cube(__x, __y, __z);
  __at.z += 6 * __clamped(__layer, 0, __t.__depth / 6 - 1);
  return __sample_level<_Tp, __shape_2da>(__t, __at.x, __at.y, __at.z, __level);
}

} // namespace __weft

#endif /* WEFT_CUDA_SAMPLING_H */
