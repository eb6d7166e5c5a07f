// OpenCL C that every generated program starts with.

#pragma OPENCL FP_CONTRACT OFF

// It has no padding, so all of its bytes can be compared.
typedef struct {
  uint a;
  ushort b;
  uchar c[2];
  int d;
} record;

static constant uint primes[16] = {2,  3,  5,  7,  11, 13, 17, 19,
                                   23, 29, 31, 37, 41, 43, 47, 53};

static uint fold(ulong x) { return x ^ x >> 29; }

static uint quotient(uint x, uint y) { return y % 4 ? x / (y % 4) : x; }

static __attribute__((noinline)) uint scramble(uint x, uint y) {
  for (uint i = y % 3; i > 0; i--)
    x = x * 5 + y;
  return x;
}

static __attribute__((noinline)) void bump(uint *p, uint by) {
  *p = *p * 3 + by;
}

static void add_by_swapping(global uint *sum, uint x) {
  uint expected, seen = 0;
  do {
    expected = seen;
    seen = atomic_cmpxchg(sum, expected, expected + x);
  } while (seen != expected);
}

// The word after the lock is the sum. The lock is held while it is 1.
static void add_under_lock(volatile global uint *lock, uint x) {
  uint seen;
  while ((seen = atomic_xchg(lock, 1)) == 1)
    ;
  lock[1] += x;
  atomic_xchg(lock, seen);
}
