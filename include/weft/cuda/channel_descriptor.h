/* The texel format that belongs to each of C++'s types. */

#ifndef WEFT_CUDA_CHANNEL_DESCRIPTOR_H
#define WEFT_CUDA_CHANNEL_DESCRIPTOR_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

/* Any other type, such as a double or a vector of three, has no format. */
template <class _Tp> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define WEFT_CUDA_FORMAT(T, count, kind)                                       \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {        \
    int __bits = 8 * sizeof(T) / count;                                        \
    return cudaCreateChannelDesc(                                              \
        __bits, count > 1 ? __bits : 0, count > 2 ? __bits : 0,                \
        count > 2 ? __bits : 0, cudaChannelFormatKind##kind);                  \
  }
#define WEFT_CUDA_FORMATS(name, T, kind)                                       \
  WEFT_CUDA_FORMAT(T, 1, kind)                                                 \
  WEFT_CUDA_FORMAT(name##1, 1, kind)                                           \
  WEFT_CUDA_FORMAT(name##2, 2, kind)                                           \
  WEFT_CUDA_FORMAT(name##4, 4, kind)
#ifdef __CHAR_UNSIGNED__
WEFT_CUDA_FORMAT(char, 1, Unsigned)
#else
WEFT_CUDA_FORMAT(char, 1, Signed)
#endif
WEFT_CUDA_FORMATS(char, signed char, Signed)
WEFT_CUDA_FORMATS(uchar, unsigned char, Unsigned)
WEFT_CUDA_FORMATS(short, short, Signed)
WEFT_CUDA_FORMATS(ushort, unsigned short, Unsigned)
WEFT_CUDA_FORMATS(int, int, Signed)
WEFT_CUDA_FORMATS(uint, unsigned int, Unsigned)
WEFT_CUDA_FORMATS(float, float, Float)
#undef WEFT_CUDA_FORMATS
#undef WEFT_CUDA_FORMAT

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return cudaCreateChannelDescHalf();
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}

} /* extern "C++" */
#endif

#endif /* WEFT_CUDA_CHANNEL_DESCRIPTOR_H */
