// OpenCL C that every generated program starts with. For CUDA it is translated
// as the kernels are.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// The oracle has its own of these two.
#ifndef UNSPECIFIED
#define UNSPECIFIED(T, x) ((T)(x))
#define POLL(p) atomic_or(p, 0)
#endif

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

// Its terms are 0 or 1, so their order does not matter.
static void count_by_swapping(global uint *sum, uint x) {
  uint expected, seen = 0;
  do {
    expected = seen;
    seen = atomic_cmpxchg(sum, expected,
                          as_uint(as_float(expected) + (float)(x % 2)));
  } while (seen != expected);
}

// Runs of bytes that start anywhere.
static uint sum_bytes(global const uint *words, uint at) {
  global const uchar *p = (global const uchar *)words + at % 61;
  uint sum = 0;
  for (int i = 0; i < 8; i++)
    sum += p[i] * (signed char)p[i + 8] + abs_diff(p[i], p[i + 12]) + p[i + 4];
  return sum;
}

static void fence(void) {
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel,
                         memory_scope_device);
}

// The word after the lock is the sum. The lock is held while it is 1.
static void add_under_lock(global uint *lock, uint x) {
  uint seen;
  while ((seen = atomic_xchg(lock, 1)) == 1)
    ;
  fence();
  *(volatile global uint *)(lock + 1) += x;
  fence();
  atomic_xchg(lock, seen);
}

static __attribute__((noinline)) void add_in_call(global uint *lock, uint x) {
  add_under_lock(lock, x);
}

// A mailbox holds 0 until its one message comes.
static uint receive(global uint *mailbox) {
  uint message;
  while (!(message = POLL(mailbox)))
    ;
  return message;
}

static __attribute__((noinline)) uint receive_in_call(global uint *mailbox) {
  return receive(mailbox);
}

// Too large for Weft to leave on the stack of a function that stays a call.
typedef struct {
  uint cells[4200];
} sheet;

static __attribute__((noinline)) uint read_copy(sheet copy, uint at, uint x) {
  copy.cells[(at + 1) % 4200] = x;
  return copy.cells[at] + copy.cells[(at + 1) % 4200];
}

typedef struct {
  float x, y, z;
} point;

// It only moves the numbers, so that even a signalling NaN keeps its bits.
static __attribute__((noinline)) point turn(point p) {
  point turned = {p.y, p.z, p.x};
  return turned;
}
