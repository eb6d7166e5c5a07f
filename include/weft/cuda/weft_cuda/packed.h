/* libdevice's functions on words that hold two halves or four bytes. */

#ifndef WEFT_CUDA_PACKED_H
#define WEFT_CUDA_PACKED_H

/* Applies a formula of __x and __y to each pair of parts. A sum of the results
 * takes the place of packing them if `shift` is 0. */
#define WEFT_CUDA_PARTS(name, Part, shift, ...)                                \
  extern "C" __device__ inline int __nv_v##name(int __a, int __b) {            \
    const int __bits = 8 * sizeof(Part), __mask = (1 << __bits) - 1;           \
    const int __low = (Part) - 1 < 0 ? ~(__mask >> 1) : 0;                     \
    const int __high = __low + __mask;                                         \
    unsigned __result = 0;                                                     \
    _Pragma("unroll") for (int __at = 0; __at < 32; __at += __bits) {          \
      int __x = (Part)(__a >> __at), __y = (Part)(__b >> __at);                \
      __result += (unsigned)((__VA_ARGS__) & __mask) << shift * __at;          \
    }                                                                          \
    return __result;                                                           \
  }
#define WEFT_CUDA_SIGNED(name, shift, ...)                                     \
  WEFT_CUDA_PARTS(name##2, short, shift, __VA_ARGS__)                          \
  WEFT_CUDA_PARTS(name##4, signed char, shift, __VA_ARGS__)
#define WEFT_CUDA_UNSIGNED(name, shift, ...)                                   \
  WEFT_CUDA_PARTS(name##2, unsigned short, shift, __VA_ARGS__)                 \
  WEFT_CUDA_PARTS(name##4, unsigned char, shift, __VA_ARGS__)
#define WEFT_CUDA_EITHER(name, shift, ...)                                     \
  WEFT_CUDA_SIGNED(name##s, shift, __VA_ARGS__)                                \
  WEFT_CUDA_UNSIGNED(name##u, shift, __VA_ARGS__)
#define WEFT_CUDA_SATURATED(name, op)                                          \
  WEFT_CUDA_UNSIGNED(name, 1, __x op __y)                                      \
  WEFT_CUDA_SIGNED(name##ss, 1, __nv_min(__nv_max(__x op __y, __low), __high)) \
  WEFT_CUDA_UNSIGNED(name##us, 1, __nv_min(__nv_max(__x op __y, __low), __high))
#define WEFT_CUDA_COMPARISON(Kinds, name, op)                                  \
  Kinds(cmp##name, 1, -(__x op __y)) Kinds(set##name, 1, __x op __y)

WEFT_CUDA_SATURATED(add, +)
WEFT_CUDA_SATURATED(sub, -)
WEFT_CUDA_EITHER(min, 1, __nv_min(__x, __y))
WEFT_CUDA_EITHER(max, 1, __nv_max(__x, __y))
WEFT_CUDA_EITHER(absdiff, 1, __nv_abs(__x - __y))
WEFT_CUDA_EITHER(sad, 0, __nv_abs(__x - __y))
WEFT_CUDA_EITHER(avg, 1, (__x + __y + (__x + __y >= 0)) >> 1)
WEFT_CUDA_UNSIGNED(haddu, 1, (__x + __y) >> 1)
WEFT_CUDA_COMPARISON(WEFT_CUDA_UNSIGNED, eq, ==)
WEFT_CUDA_COMPARISON(WEFT_CUDA_UNSIGNED, ne, !=)
WEFT_CUDA_COMPARISON(WEFT_CUDA_EITHER, lt, <)
WEFT_CUDA_COMPARISON(WEFT_CUDA_EITHER, le, <=)
WEFT_CUDA_COMPARISON(WEFT_CUDA_EITHER, gt, >)
WEFT_CUDA_COMPARISON(WEFT_CUDA_EITHER, ge, >=)

#define WEFT_CUDA_UNARY(parts)                                                 \
  extern "C" {                                                                 \
  __device__ inline int __nv_vneg##parts(int __a) {                            \
    return __nv_vsub##parts(0, __a);                                           \
  }                                                                            \
  __device__ inline int __nv_vnegss##parts(int __a) {                          \
    return __nv_vsubss##parts(0, __a);                                         \
  }                                                                            \
  __device__ inline int __nv_vabs##parts(int __a) {                            \
    return __nv_vabsdiffs##parts(__a, 0);                                      \
  }                                                                            \
  __device__ inline int __nv_vabsss##parts(int __a) {                          \
    return __nv_vmaxs##parts(__a, __nv_vnegss##parts(__a));                    \
  }                                                                            \
  }
WEFT_CUDA_UNARY(2)
WEFT_CUDA_UNARY(4)

#undef WEFT_CUDA_UNARY
#undef WEFT_CUDA_COMPARISON
#undef WEFT_CUDA_SATURATED
#undef WEFT_CUDA_EITHER
#undef WEFT_CUDA_UNSIGNED
#undef WEFT_CUDA_SIGNED
#undef WEFT_CUDA_PARTS

#endif /* WEFT_CUDA_PACKED_H */
