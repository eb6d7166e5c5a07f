//===- Sobol.h - cuRAND's quasirandom generators ----------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_RANDOM_SOBOL_H
#define WEFT_LIB_CUDART_RANDOM_SOBOL_H

#include "weft_cuda/sobol.h"
#include <cstddef>

namespace weft::cuda {

inline constexpr unsigned MaxSobolDimensions = 20000;

/// For each dimension in turn, a direction for each bit of \p Word, which has
/// 32 or 64. The table is made on first use, and never freed.
template <typename Word> Word *getSobolDirections();

/// A call gives the first coordinate of all its points, then the second, and so
/// on.
template <typename Word> struct Sobol {
  using Coordinate = __weft::__sobol<Word>;

  /// Stores \p Count results, each of which \p Draw takes from a Coordinate.
  template <typename T> void fill(T *Out, size_t Count, auto Draw) {
    size_t Points = Count / Dimensions;
    for (size_t Axis = 0; Axis != Dimensions; ++Axis) {
      Coordinate Along;
      Along.__start(getSobolDirections<Word>() + Axis * Coordinate::__bits,
                    Word(NextPoint));
      for (size_t I = 0; I != Points; ++I)
        *Out++ = Draw(Along);
    }
    NextPoint += Points;
  }

  unsigned Dimensions = 1;
  unsigned long long NextPoint = 0;
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_RANDOM_SOBOL_H
