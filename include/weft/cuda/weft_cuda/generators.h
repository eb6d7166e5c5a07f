/* The generators behind cuRAND, for kernels and the host alike. Seeds and
 * conversions are those that give cuRAND's own numbers. */

#ifndef WEFT_CUDA_GENERATORS_H
#define WEFT_CUDA_GENERATORS_H

#include "../vector_types.h"
#include "xorwow_jumps.h"
#include <math.h>

#define WEFT_CUDA_BOTH __host__ __device__ inline

namespace __weft {

typedef unsigned long long __uint64;

/* In (0, 1]: the middle of one of 2^32 or 2^53 equal parts. */
WEFT_CUDA_BOTH float __unit_float(unsigned __word) {
  return (float(__word) + 0.5f) / 4294967296.0f;
}
WEFT_CUDA_BOTH double __unit_double(unsigned __low, unsigned __high) {
  return (double(__uint64(__high) << 21 ^ __low) + 0.5) / 9007199254740992.0;
}

/* The distributions of a generator whose words have 32 even bits. */
template <class _Self> struct __from_words {
  WEFT_CUDA_BOTH unsigned __word() {
    return static_cast<_Self *>(this)->__next();
  }
  WEFT_CUDA_BOTH void __draw(float &__x) { __x = __unit_float(__word()); }
  WEFT_CUDA_BOTH void __draw(double &__x) {
    unsigned __low = __word();
    __x = __unit_double(__low, __word());
  }
};

/* Marsaglia, Journal of Statistical Software, 2003. */
struct __xorwow : __from_words<__xorwow> {
  WEFT_CUDA_BOTH void __seed(__uint64 __value) {
    unsigned __a = (unsigned(__value) ^ 0xaad26b49) * 1099087573u;
    unsigned __b = (unsigned(__value >> 32) ^ 0xf7dcefdd) * 2591861531u;
    __weyl = 6615241 + __a + __b;
    __v0 = 123456789 + __a;
    __v1 = 362436069 ^ __a;
    __v2 = 521288629 + __b;
    __v3 = 88675123 ^ __b;
    __v4 = 5783321 + __a;
  }
  WEFT_CUDA_BOTH unsigned __next() {
    __shift();
    return __v4 + (__weyl += 362437);
  }
  WEFT_CUDA_BOTH void __skip(__uint64 __steps) {
    __weyl += 362437 * unsigned(__steps);
    __jump(__steps, 0);
  }
  WEFT_CUDA_BOTH void __skip_subsequences(__uint64 __n) { __jump(__n, 67); }

  WEFT_CUDA_BOTH void __shift() {
    unsigned __t = __v0 ^ __v0 >> 2;
    __v0 = __v1;
    __v1 = __v2;
    __v2 = __v3;
    __v3 = __v4;
    __v4 ^= __v4 << 4 ^ __t ^ __t << 1;
  }
  /* Shifts n * 2^k times. */
  WEFT_CUDA_BOTH void __jump(__uint64 __n, int __k) {
    for (; __n; __n >>= 1, ++__k) {
      if (!(__n & 1))
        continue;
      __xorwow __later = *this;
      __v0 = __v1 = __v2 = __v3 = __v4 = 0;
      for (int __term = 0; __term < 160; ++__term, __later.__shift()) {
        unsigned __mask = -(__xorwow_jump(__k, __term / 32) >> __term % 32 & 1);
        __v0 ^= __later.__v0 & __mask;
        __v1 ^= __later.__v1 & __mask;
        __v2 ^= __later.__v2 & __mask;
        __v3 ^= __later.__v3 & __mask;
        __v4 ^= __later.__v4 & __mask;
      }
    }
  }

  /* Not an array, so that they stay in registers. */
  unsigned __weyl, __v0, __v1, __v2, __v3, __v4;
};

/* Philox 4x32-10: Salmon et al., SC 2011. */
struct __philox : __from_words<__philox> {
  WEFT_CUDA_BOTH void __seed(__uint64 __value) {
    __key = __value;
    __block = __sequence = __used = 0;
    __encrypt();
  }
  WEFT_CUDA_BOTH unsigned __next() {
    uint4 __w = __words;
    unsigned __at = __used;
    __skip(1);
    return __at == 0 ? __w.x : __at == 1 ? __w.y : __at == 2 ? __w.z : __w.w;
  }
  WEFT_CUDA_BOTH void __skip(__uint64 __steps) {
    __used += __steps % 4;
    __uint64 __blocks = __steps / 4 + __used / 4;
    __used %= 4;
    if (!__blocks)
      return;
    __block += __blocks;
    __sequence += __block < __blocks;
    __encrypt();
  }
  WEFT_CUDA_BOTH void __skip_subsequences(__uint64 __n) {
    __sequence += __n;
    __encrypt();
  }

  WEFT_CUDA_BOTH void __encrypt() {
    uint4 __c = {unsigned(__block), unsigned(__block >> 32),
                 unsigned(__sequence), unsigned(__sequence >> 32)};
    unsigned __k0 = unsigned(__key), __k1 = unsigned(__key >> 32);
#ifdef __CUDA__
#pragma unroll
#endif
    for (int __round = 0; __round < 10; ++__round) {
      __uint64 __p = 0xd2511f53ull * __c.x, __q = 0xcd9e8d57ull * __c.z;
      uint4 __mixed = {unsigned(__q >> 32) ^ __c.y ^ __k0, unsigned(__q),
                       unsigned(__p >> 32) ^ __c.w ^ __k1, unsigned(__p)};
      __c = __mixed;
      __k0 += 0x9e3779b9;
      __k1 += 0xbb67ae85;
    }
    __words = __c;
  }

  uint4 __words;
  __uint64 __key, __block, __sequence;
  /* How many of the block's words have been drawn. */
  unsigned __used;
};

struct __matrix {
  unsigned __at[3][3];
};

/* One half of MRG32k3a: the last three values of a recurrence. */
template <unsigned _Modulus> struct __recurrence {
  static WEFT_CUDA_BOTH unsigned __dot(const unsigned *__row, __uint64 __a,
                                       __uint64 __b, __uint64 __c) {
    return (__row[0] * __a % _Modulus + __row[1] * __b % _Modulus +
            __row[2] * __c % _Modulus) %
           _Modulus;
  }
  WEFT_CUDA_BOTH void __apply(const __matrix &__m) {
    __recurrence __old = *this;
    for (int __i = 0; __i < 3; ++__i)
      __x[__i] = __dot(__m.__at[__i], __old.__x[0], __old.__x[1], __old.__x[2]);
  }
  /* Takes a value below 2^54. 2^32 is little more than the modulus, so folding
   * the high half down reduces it with no division. */
  WEFT_CUDA_BOTH unsigned __push(__uint64 __value) {
    __value = (__value >> 32) * -_Modulus + unsigned(__value);
    __value = (__value >> 32) * -_Modulus + unsigned(__value);
    __x[0] = __x[1];
    __x[1] = __x[2];
    return __x[2] = __value < _Modulus ? __value : __value - _Modulus;
  }
  /* Applies the matrix n * 2^k times. */
  WEFT_CUDA_BOTH void __jump(__matrix __m, __uint64 __n, int __k) {
    while (__n) {
      if (__k-- <= 0) {
        if (__n & 1)
          __apply(__m);
        __n >>= 1;
      }
      __matrix __root = __m;
      for (int __i = 0; __n && __i < 3; ++__i)
        for (int __j = 0; __j < 3; ++__j)
          __m.__at[__i][__j] = __dot(__root.__at[__i], __root.__at[0][__j],
                                     __root.__at[1][__j], __root.__at[2][__j]);
    }
  }

  unsigned __x[3];
};

/* L'Ecuyer, Operations Research, 1999. */
struct __mrg32k3a {
  static const unsigned __m1 = 4294967087u, __m2 = 4294944443u;

  WEFT_CUDA_BOTH void __seed(__uint64 __value) {
    __uint64 __factors[2] = {unsigned(__value) ^ 0x55555555u,
                             unsigned(__value >> 32) ^ 0xaaaaaaaau};
    for (int __i = 0; __i < 3; ++__i) {
      __first.__x[__i] = 12345 * (__value ? __factors[__i % 2] : 1) % __m1;
      __second.__x[__i] = 12345 * (__value ? __factors[1 - __i % 2] : 1) % __m2;
    }
  }
  /* From 1 to m1. */
  WEFT_CUDA_BOTH unsigned __next() {
    unsigned __a = __first.__push(1403580ull * __first.__x[1] +
                                  810728ull * (__m1 - __first.__x[0]));
    unsigned __b = __second.__push(527612ull * __second.__x[2] +
                                   1370589ull * (__m2 - __second.__x[0]));
    return __a - __b + (__a <= __b ? __m1 : 0);
  }
  WEFT_CUDA_BOTH unsigned __word() {
    return unsigned(__next() * 1.000000048662);
  }
  template <class _Tp> WEFT_CUDA_BOTH void __draw(_Tp &__x) {
    __x = _Tp(__next() * 2.3283065498378288e-10);
  }
  WEFT_CUDA_BOTH void __skip(__uint64 __steps) {
    __first.__jump(__first_step(), __steps, 0);
    __second.__jump(__second_step(), __steps, 0);
  }
  /* Skips n * 2^k subsequences. The matrices are those of 2^76 steps. */
  WEFT_CUDA_BOTH void __skip_subsequences(__uint64 __n, int __k = 0) {
    __matrix __a = {{{82758667u, 1871391091u, 4127413238u},
                     {3672831523u, 69195019u, 1871391091u},
                     {3672091415u, 3528743235u, 69195019u}}};
    __matrix __b = {{{1511326704u, 3759209742u, 1610795712u},
                     {4292754251u, 1511326704u, 3889917532u},
                     {3859662829u, 4292754251u, 3708466080u}}};
    __first.__jump(__a, __n, __k);
    __second.__jump(__b, __n, __k);
  }

  static WEFT_CUDA_BOTH __matrix __first_step() {
    __matrix __m = {{{0, 1, 0}, {0, 0, 1}, {__m1 - 810728, 1403580, 0}}};
    return __m;
  }
  static WEFT_CUDA_BOTH __matrix __second_step() {
    __matrix __m = {{{0, 1, 0}, {0, 0, 1}, {__m2 - 1370589, 0, 527612}}};
    return __m;
  }

  __recurrence<__m1> __first;
  __recurrence<__m2> __second;
};

/* Two normal numbers, by the Box-Muller transform. */
template <class _Tp, class _Gen>
WEFT_CUDA_BOTH void __draw_normals(_Gen &__g, _Tp &__x, _Tp &__y) {
  _Tp __height, __turn;
  __g.__draw(__height);
  __g.__draw(__turn);
  _Tp __radius = sqrt(-2 * log(__height));
  _Tp __angle = __turn * _Tp(6.283185307179586);
  __x = __radius * sin(__angle);
  __y = __radius * cos(__angle);
}

} // namespace __weft

#undef WEFT_CUDA_BOTH

#endif /* WEFT_CUDA_GENERATORS_H */
