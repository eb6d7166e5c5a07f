// Makes constants into values that only the running kernel knows, and that may
// differ from item to item. So neither the constant folder nor scalar code that
// all lanes share can answer for the vector code.
//
// The kernel needs a parameter `zeros`, with a 0 for each item.

#include "expect.h"

#define HIDE(x) hide(x, zeros[get_global_linear_id()])

// Calls a function with up to four arguments, all of them hidden.
#define CALL(f, ...)                                                           \
  f(FIFTH(__VA_ARGS__, HIDE4, HIDE3, HIDE2, HIDE)(__VA_ARGS__))
#define FIFTH(a, b, c, d, e, ...) e
#define HIDE2(x, ...) HIDE(x), HIDE(__VA_ARGS__)
#define HIDE3(x, ...) HIDE(x), HIDE2(__VA_ARGS__)
#define HIDE4(x, ...) HIDE(x), HIDE3(__VA_ARGS__)

#define DEFINE_HIDE(T, Bits, n)                                                \
  static __attribute__((overloadable)) T##n hide(T##n x, long zero) {          \
    return as_##T##n((Bits##n)(as_##Bits##n(x) ^ (Bits)zero));                 \
  }
#define DEFINE_HIDES(T, Bits)                                                  \
  DEFINE_HIDE(T, Bits, )                                                       \
  DEFINE_HIDE(T, Bits, 2)                                                      \
  DEFINE_HIDE(T, Bits, 3)                                                      \
  DEFINE_HIDE(T, Bits, 4)
DEFINE_HIDES(char, char)
DEFINE_HIDES(uchar, char)
DEFINE_HIDES(short, short)
DEFINE_HIDES(ushort, short)
DEFINE_HIDES(int, int)
DEFINE_HIDES(uint, int)
DEFINE_HIDES(long, long)
DEFINE_HIDES(ulong, long)
DEFINE_HIDES(float, int)
DEFINE_HIDES(double, long)
