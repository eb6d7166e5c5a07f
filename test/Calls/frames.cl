// Functions that are not inlined may have as much private memory as a kernel.

// DEFINE: %{run} = weft run %s --global 8 --local 4 v=iota:8 --print v
// RUN: %{run} --kernel nested | FileCheck %s --check-prefix=NESTED
// RUN: %{run} --kernel nested -cl-opt-disable | FileCheck %s --check-prefix=NESTED
// RUN: %{run} --kernel by_value -cl-opt-disable | FileCheck %s --check-prefix=VALUE
// RUN: %{run} --kernel across_barrier | FileCheck %s --check-prefix=BARRIER
// RUN: not %{run} --kernel nested -DWORDS='(9 << 20)' 2>&1 | FileCheck %s --check-prefix=LIMIT

// LIMIT: bytes of private memory for each item, more than the limit of 64 MiB

#ifndef WORDS
#define WORDS (3 << 20)
#endif

// 2x + 1
uint inner(uint x) {
  uint table[WORDS];
  table[x] = x;
  table[WORDS - 1 - x] = x + 1;
  return table[x & 0xffff] + table[WORDS - 1 - (x & 0xffff)];
}

// 7x + 4. Its own table must outlast the calls.
uint outer(uint x) {
  uint table[WORDS];
  table[x] = 3 * x;
  uint sum = inner(x) + inner(x + 1);
  return sum + table[x & 0xffff];
}

// NESTED: v: 15 29 43 57 71 85 99 113{{$}}
kernel void nested(global uint *v) {
  uint x = v[get_global_id(0)];
  v[get_global_id(0)] = outer(x) + outer(x + 1);
}

typedef struct {
  uint words[WORDS];
} Large;

uint bump(Large copy, uint x) { return ++copy.words[x]; }

// VALUE: v: 2 5 8 11 14 17 20 23{{$}}
kernel void by_value(global uint *v) {
  uint x = v[get_global_id(0)];
  Large own;
  own.words[x] = x;
  v[get_global_id(0)] = bump(own, x) + bump(own, x) + own.words[x];
}

// BARRIER: v: 15 11 7 3 31 27 23 19{{$}}
kernel void across_barrier(global uint *v) {
  local uint tile[4];
  tile[get_local_id(0)] = inner(v[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  v[get_global_id(0)] = inner(tile[3 - get_local_id(0)]);
}
