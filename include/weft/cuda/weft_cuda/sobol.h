/* One coordinate of a Sobol sequence, for kernels and the host alike. */

#ifndef WEFT_CUDA_SOBOL_H
#define WEFT_CUDA_SOBOL_H

#include "generators.h"

#define WEFT_CUDA_BOTH __host__ __device__ inline

namespace __weft {

/* Points come in Gray code order (Antonov and Saleev, 1979), so that each
 * differs from the last by one direction. */
template <class _Word> struct __sobol {
  static const int __bits = 8 * sizeof(_Word);

  WEFT_CUDA_BOTH void __start(const _Word *__vectors, _Word __first) {
    for (int __bit = 0; __bit < __bits; ++__bit)
      __directions[__bit] = __vectors[__bit];
    __index = __value = 0;
    __skip(__first);
  }
  WEFT_CUDA_BOTH void __skip(_Word __points) {
    _Word __changed = __index ^ (__index + __points);
    __index += __points;
    for (__changed ^= __changed >> 1; __changed; __changed &= __changed - 1)
      __value ^= __directions[__builtin_ctzll(__changed)];
  }
  WEFT_CUDA_BOTH _Word __word() {
    _Word __old = __value;
    _Word __top = _Word(1) << (__bits - 1);
    __value ^= __directions[__builtin_ctzll(++__index | __top)];
    return __old;
  }

  WEFT_CUDA_BOTH void __draw(float &__x) {
    __x = __unit_float(__word() >> (__bits - 32));
  }
  WEFT_CUDA_BOTH void __draw(double &__x) {
    __x = __bits == 32 ? (__word() + 1.0) / 4294967296.0
                       : __middle<double>(__word());
  }
  /* A normal number is the quantile of the chance that this returns, negated
   * if the point is in the upper half, where a chance has too few digits. */
  template <class _Tp> WEFT_CUDA_BOTH _Tp __draw_tail(bool &__is_upper) {
    _Word __x = __word();
    __is_upper = __x >> (__bits - 1);
    return __middle<_Tp>(__is_upper ? ~__x : __x);
  }

  /* The middle of the part of (0, 1) that the upper bits of a word name. */
  template <class _Tp> static WEFT_CUDA_BOTH _Tp __middle(_Word __x) {
    const int __used = sizeof(_Tp) == 8 && __bits == 64 ? 53 : 32;
    return (_Tp(__x >> (__bits - __used)) + _Tp(0.5)) / _Tp(1ull << __used);
  }

  _Word __index, __value, __directions[__bits];
};

} // namespace __weft

#undef WEFT_CUDA_BOTH

#endif /* WEFT_CUDA_SOBOL_H */
