// The oracle's builtins, in OpenCL C: as many as generated kernels call, each
// written the plain way. With these, stock Clang compiles a kernel at -O0 into
// a function that does the work of one item.

#include <opencl-c-base.h>

#include "protocol.h"

#define BUILTIN static __attribute__((overloadable))

// A result of which only the type is specified. The kernel must not depend on
// which value it is.
#define UNSPECIFIED(T, x) ((T)0x5a5a5a5a5a5a5a5a)

#define QUERY(name, what)                                                      \
  static size_t name(uint dim) { return oracle_query(what, dim); }
QUERY(get_local_id, LocalId)
QUERY(get_group_id, GroupId)
QUERY(get_local_size, LocalSize)
QUERY(get_enqueued_local_size, EnqueuedLocalSize)
QUERY(get_global_size, GlobalSize)
QUERY(get_global_offset, GlobalOffset)

static size_t get_num_groups(uint dim) {
  return (get_global_size(dim) - 1) / get_enqueued_local_size(dim) + 1;
}
static size_t place(uint dim) {
  return get_group_id(dim) * get_enqueued_local_size(dim) + get_local_id(dim);
}
static size_t get_global_id(uint dim) {
  return get_global_offset(dim) + place(dim);
}
static size_t get_global_linear_id(void) {
  return (place(2) * get_global_size(1) + place(1)) * get_global_size(0) +
         place(0);
}
static size_t linear(size_t x, size_t y, size_t z) {
  return (z * get_local_size(1) + y) * get_local_size(0) + x;
}
static size_t get_local_linear_id(void) {
  return linear(get_local_id(0), get_local_id(1), get_local_id(2));
}
static uint get_sub_group_id(void) {
  return get_local_linear_id() / oracle_query(SubGroupSize, 0);
}
static uint get_sub_group_local_id(void) {
  return get_local_linear_id() % oracle_query(SubGroupSize, 0);
}
static uint get_sub_group_size(void) {
  size_t whole = oracle_query(SubGroupSize, 0);
  size_t left = linear(0, 0, get_local_size(2)) - get_sub_group_id() * whole;
  return left < whole ? left : whole;
}

// Macros, so that the runner can tell two barriers apart by their callers.
#define barrier(fence) oracle_meet(0, Wait, 0, 0)
#define sub_group_barrier(fence) oracle_meet(1, Wait, 0, 0)

#define COMBINING(prefix, sub_group, T, name, operation, identity)             \
  BUILTIN T prefix##_reduce_##name(T x) {                                      \
    return oracle_meet(sub_group, operation | Reduce, x, identity);            \
  }                                                                            \
  BUILTIN T prefix##_scan_inclusive_##name(T x) {                              \
    return oracle_meet(sub_group, operation | Inclusive, x, identity);         \
  }                                                                            \
  BUILTIN T prefix##_scan_exclusive_##name(T x) {                              \
    return oracle_meet(sub_group, operation | Exclusive, x, identity);         \
  }
#define COLLECTIVES(prefix, sub_group)                                         \
  COMBINING(prefix, sub_group, uint, add, Add, 0)                              \
  COMBINING(prefix, sub_group, uint, min, Min, UINT_MAX)                       \
  COMBINING(prefix, sub_group, uint, max, Max, 0)                              \
  COMBINING(prefix, sub_group, int, min, Min, INT_MAX)                         \
  COMBINING(prefix, sub_group, int, max, Max, INT_MIN)                         \
  static int prefix##_any(int x) { return prefix##_reduce_max(x != 0); }       \
  static int prefix##_all(int x) { return prefix##_reduce_min(x != 0); }
COLLECTIVES(work_group, 0)
COLLECTIVES(sub_group, 1)

static uint work_group_broadcast(uint value, size_t x, size_t y, size_t z) {
  return oracle_meet(0, Fetch, value, linear(x, y, z));
}
static uint sub_group_shuffle(uint value, uint lane) {
  return oracle_meet(1, Fetch, value, lane);
}
#define sub_group_broadcast sub_group_shuffle

// Fibers switch only when they meet or poll, so plain code is atomic.
#define atomic_work_item_fence(fence, order, scope)
#define ATOMIC(T, name, result)                                                \
  BUILTIN T name(volatile T *p, T x) {                                         \
    T old = *p;                                                                \
    *p = result;                                                               \
    return old;                                                                \
  }
#define ATOMICS(T, prefix)                                                     \
  ATOMIC(T, prefix##_xchg, x)                                                  \
  ATOMIC(T, prefix##_add, (ulong)old + x)                                      \
  ATOMIC(T, prefix##_sub, (ulong)old - x)                                      \
  ATOMIC(T, prefix##_xor, old ^ x)                                             \
  ATOMIC(T, prefix##_or, old | x)                                              \
  ATOMIC(T, prefix##_and, old &x)                                              \
  ATOMIC(T, prefix##_min, x < old ? x : old)                                   \
  ATOMIC(T, prefix##_max, x > old ? x : old)
ATOMICS(uint, atomic)
ATOMICS(int, atomic)
ATOMICS(ulong, atom)
ATOMICS(long, atom)
#define POLL(p) (oracle_pause(), *(p))
static uint atomic_inc(uint *p) { return atomic_add(p, 1); }
static uint atomic_cmpxchg(uint *p, uint expected, uint x) {
  return atomic_add(p, *p == expected ? x - expected : 0);
}

#define ORDER(T, min, max)                                                     \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                            \
  BUILTIN T max(T x, T y) { return y > x ? y : x; }
ORDER(char, min, max)
ORDER(uchar, min, max)
ORDER(short, min, max)
ORDER(ushort, min, max)
ORDER(int, min, max)
ORDER(uint, min, max)
ORDER(long, min, max)
ORDER(ulong, min, max)
ORDER(float, fmin, fmax)
ORDER(double, fmin, fmax)

#define REAL(T, suffix)                                                        \
  BUILTIN T fabs(T x) { return x < 0 ? -x : x; }                               \
  BUILTIN T floor(T x) { return (long)x - ((long)x > x); }                     \
  BUILTIN T fma(T x, T y, T z) { return __builtin_fma##suffix(x, y, z); }
REAL(float, f)
REAL(double, )

static uint rotate(uint x, uint by) { return x << by | x >> -by; }
static uint mul_hi(uint x, uint y) { return (ulong)x * y >> 32; }
static uint add_sat(uint x, uint y) { return x + y < x ? UINT_MAX : x + y; }
static uint abs_diff(uint x, uint y) { return x < y ? y - x : x - y; }
static uint popcount(uint x) { return __builtin_popcount(x); }
static uint clz(uint x) { return x ? __builtin_clz(x) : 32; }

#define VECTOR_ACCESS(n)                                                       \
  static uint##n vload##n(size_t index, const uint *p) {                       \
    uint##n result = 0;                                                        \
    for (int i = 0; i < n; i++)                                                \
      result[i] = p[index * n + i];                                            \
    return result;                                                             \
  }                                                                            \
  static void vstore##n(uint##n x, size_t index, uint *p) {                    \
    for (int i = 0; i < n; i++)                                                \
      p[index * n + i] = x[i];                                                 \
  }
VECTOR_ACCESS(2)
VECTOR_ACCESS(3)
VECTOR_ACCESS(4)

// The runner passes the address of its own description of an image.
#define read_only
#define write_only
#define image2d_t const global struct flat_image *
#define image3d_t const global struct deep_image *
#define sampler_t uint
struct flat_image;
struct deep_image;
#define get_image_width(image) oracle_image_size(image, 0)
#define get_image_height(image) oracle_image_size(image, 1)
#define READ_IMAGE(name, T, Image, Place, axes, z)                             \
  BUILTIN T##4 name(Image image, sampler_t sampler, Place at) {                \
    T##4 color = 0;                                                            \
    for (int i = 0; i < 4; i++)                                                \
      color[i] = oracle_sample(image, sampler, axes, at.x, at.y, z, i);        \
    return color;                                                              \
  }
READ_IMAGE(read_imageui, uint, image2d_t, int2, 2, 0)
READ_IMAGE(read_imageui, uint, image2d_t, float2, 2, 0)
READ_IMAGE(read_imagef, float, image2d_t, float2, 2, 0)
READ_IMAGE(read_imagef, float, image3d_t, float4, 3, at.z)
static void write_imageui(image2d_t image, int2 at, uint4 color) {
  for (int i = 0; i < 4; i++)
    oracle_write(image, at.x, at.y, i, color[i]);
}
