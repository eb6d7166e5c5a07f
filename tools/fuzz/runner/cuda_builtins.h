// The oracle's CUDA, in C++, after the PTX ISA's account of each instruction.
// With these, stock Clang compiles a kernel at -O0 into a host function that
// does the work of one thread.

#include "protocol.h"

#define __global__
#define __device__
#define __constant__
// One block runs at a time.
#define __shared__ static
static unsigned scratch[256];

#define UNSPECIFIED(T, x) ((T)0x5a5a5a5a5a5a5a5a)

struct dim3 {
  unsigned x, y, z;
};
static dim3 query(int what) {
  return {unsigned(oracle_query(what, 0)), unsigned(oracle_query(what, 1)),
          unsigned(oracle_query(what, 2))};
}
static dim3 count_blocks() {
  dim3 threads = query(GlobalSize), each = query(LocalSize);
  return {threads.x / each.x, threads.y / each.y, threads.z / each.z};
}
#define threadIdx query(LocalId)
#define blockIdx query(GroupId)
#define blockDim query(LocalSize)
#define gridDim count_blocks()

// Numbers

template <class T> static T min(T x, T y) { return y < x ? y : x; }
template <class T> static T max(T x, T y) { return y > x ? y : x; }
template <class T> static T fmin(T x, T y) { return min(x, y); }
template <class T> static T fmax(T x, T y) { return max(x, y); }
template <class T> static T fabs(T x) { return x < 0 ? -x : x; }
template <class T> static T floor(T x) { return __builtin_floor(x); }
static float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
static double fma(double x, double y, double z) {
  return __builtin_fma(x, y, z);
}

#define __float_as_uint(x) __builtin_bit_cast(unsigned, float(x))
#define __uint_as_float(x) __builtin_bit_cast(float, unsigned(x))
#define __double_as_longlong(x) __builtin_bit_cast(long long, double(x))
#define __longlong_as_double(x) __builtin_bit_cast(double, (long long)(x))

static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
static int __ffs(unsigned x) { return __builtin_ffs(x); }
static unsigned __umulhi(unsigned x, unsigned y) { return 1ul * x * y >> 32; }
static unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return max(x, y) - min(x, y) + z;
}
static unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return (1ul * high << 32 | low) << by % 32 >> 32;
}

// `cvt` clamps. It takes NaN to 0 if both types have 32 bits, and otherwise to
// the top bit alone.
template <class T, class From> static T convert(From x, double whole) {
  constexpr int bits = 8 * sizeof(T);
  constexpr __int128 one = 1, least = T(-1) < 0 ? -(one << (bits - 1)) : 0;
  constexpr __int128 end = least + (one << bits);
  if (x != x)
    return sizeof(From) == 4 && bits == 32 ? 0 : T(one << (bits - 1));
  return whole < double(least)  ? T(least)
         : whole >= double(end) ? T(end - 1)
                                : T(whole);
}
#define CONVERSION(name, T, From, round)                                       \
  static T name(From x) { return convert<T>(x, __builtin_##round(x)); }
#define CONVERSIONS(name, T, From)                                             \
  CONVERSION(name##_rn, T, From, rint)                                         \
  CONVERSION(name##_rz, T, From, trunc)                                        \
  CONVERSION(name##_ru, T, From, ceil)                                         \
  CONVERSION(name##_rd, T, From, floor)
#define CONVERSIONS_FROM(From)                                                 \
  CONVERSIONS(__##From##2int, int, From)                                       \
  CONVERSIONS(__##From##2uint, unsigned, From)                                 \
  CONVERSIONS(__##From##2ll, long long, From)                                  \
  CONVERSIONS(__##From##2ull, unsigned long long, From)
CONVERSIONS_FROM(float)
CONVERSIONS_FROM(double)
#define CAST(T, x) convert<T>(x, __builtin_trunc(double(x)))

// Memory. Fibers switch only when they meet or poll, so plain code is atomic.

#define ATOMIC(name, result)                                                   \
  template <class T> static T atomic##name(T *p, __typeof(*p) x) {             \
    T old = *p;                                                                \
    *p = result;                                                               \
    return old;                                                                \
  }
ATOMIC(Exch, x)
ATOMIC(Add, 0ul + old + x)
ATOMIC(Sub, 0ul + old - x)
ATOMIC(Xor, old ^ x)
ATOMIC(Or, old | x)
ATOMIC(And, old &x)
ATOMIC(Min, min(old, x))
ATOMIC(Max, max(old, x))
static unsigned atomicCAS(unsigned *p, unsigned expected, unsigned x) {
  return atomicExch(p, *p == expected ? x : *p);
}
#define POLL(p) (oracle_pause(), *(p))
#define __threadfence()

// Blocks. Macros, so that the runner can tell two barriers apart.

#define __syncthreads() oracle_meet(0, WaitAnywhere, 0, 0)
#define __syncthreads_count(x) int(oracle_meet(0, Add | Reduce, !!(x), 0))
#define __syncthreads_and(x) int(oracle_meet(0, Min | Reduce, !!(x), 1))
#define __syncthreads_or(x) int(oracle_meet(0, Max | Reduce, !!(x), 0))

// Warps

static unsigned own_lane() {
  dim3 id = threadIdx, size = blockDim;
  return ((id.z * size.y + id.y) * size.x + id.x) % 32;
}

// What the lanes of a mask brought to one instruction.
struct Lanes {
  long values[32];
  unsigned present;

  // Only lanes at the same instruction meet, and each has a line of its own.
  Lanes(unsigned mask, long value, int instruction = __builtin_LINE())
      : present(oracle_convene(mask, instruction, value, values)) {}

  // A lane that is not there gives anything.
  long at(unsigned lane) const {
    return present >> lane & 1 ? values[lane] : UNSPECIFIED(long, );
  }
  unsigned equal_to(long value) const {
    unsigned found = 0;
    for (unsigned lane = 0; lane < 32; ++lane)
      found |= unsigned(values[lane] == value) << lane;
    return found & present;
  }
};

static void __syncwarp(unsigned mask = ~0u) { Lanes(mask, 0); }
// Lanes may be apart at any time.
static unsigned __activemask() { return 1u << own_lane(); }

static unsigned __ballot_sync(unsigned mask, int vote) {
  return Lanes(mask, vote != 0).equal_to(1);
}
static int __any_sync(unsigned mask, int vote) {
  return Lanes(mask, vote != 0).equal_to(1) != 0;
}
static int __all_sync(unsigned mask, int vote) {
  return Lanes(mask, vote != 0).equal_to(0) == 0;
}
template <class T> static unsigned __match_any_sync(unsigned mask, T x) {
  return Lanes(mask, x).equal_to(x);
}

#define SHUFFLE(name, source)                                                  \
  template <class T>                                                           \
  static T name(unsigned mask, T x, unsigned by, unsigned width = 32) {        \
    unsigned lane = own_lane(), first = lane / width * width;                  \
    return Lanes(mask, x).at(source);                                          \
  }
SHUFFLE(__shfl_sync, first + by % width)
SHUFFLE(__shfl_up_sync, lane >= first + by ? lane - by : lane)
SHUFFLE(__shfl_down_sync, lane + by < first + width ? lane + by : lane)
SHUFFLE(__shfl_xor_sync, (lane ^ by) < first + width ? lane ^ by : lane)

#define REDUCTION(name, result)                                                \
  template <class T> static T __reduce_##name##_sync(unsigned mask, T x) {     \
    Lanes lanes(mask, x);                                                      \
    unsigned others = lanes.present & ~(1u << own_lane());                     \
    for (; others; others &= others - 1) {                                     \
      T y = lanes.values[__builtin_ctz(others)];                               \
      x = result;                                                              \
    }                                                                          \
    return x;                                                                  \
  }
REDUCTION(add, 0u + x + y)
REDUCTION(min, min(x, y))
REDUCTION(max, max(x, y))
REDUCTION(and, x &y)
REDUCTION(or, x | y)
REDUCTION(xor, x ^ y)
