// What a generated CUDA program has before prelude.h: those of OpenCL's names
// that need more than another spelling.

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef decltype(sizeof 0) size_t;

// The oracle has its own of these two.
#ifdef __CUDACC__
extern __shared__ uint scratch[];
#define CAST(T, x) ((T)(x))
#endif

#define as_ulong(x) ((ulong)__double_as_longlong(x))
#define as_double(x) __longlong_as_double(x)
#define popcount(x) ((uint)__popc(x))
#define clz(x) ((uint)__clz(x))
#define abs_diff(x, y) __usad(x, y, 0)
#define atomic_inc(p) atomicAdd(p, 1u)

static __device__ uint rotate(uint x, uint by) {
  return __funnelshift_l(x, x, by);
}

static __device__ uint add_sat(uint x, uint y) { return x + min(y, ~x); }
