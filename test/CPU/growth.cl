// Code grows in proportion to the conditional barriers. Copying the tail for
// each would multiply it by 2^24 here.

// DEFINE: %{lines} = %weft-opt -S -passes='weft-cpu<width=4;local=64;facts=usual>' | wc -l
// RUN: %avx512-ir %s -DALL='EIGHT(0)' | %{lines} > %t.8
// RUN: %avx512-ir %s -DALL='EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24)' | %{lines} > %t.32
// RUN: test $(cat %t.32) -gt $(cat %t.8)
// RUN: test $(cat %t.32) -lt $((5 * $(cat %t.8)))

#define ONE(n)                                                                 \
  if (flags >> (n) & 1) {                                                      \
    p[l] = v;                                                                  \
    barrier(CLK_GLOBAL_MEM_FENCE);                                             \
    v += p[63 - l];                                                            \
  }
#define TWO(n) ONE(n) ONE(n + 1)
#define EIGHT(n) TWO(n) TWO(n + 2) TWO(n + 4) TWO(n + 6)

kernel void many(global int *p, uint flags) {
  int l = get_local_id(0), v = p[l];
  ALL
  p[l] = v;
}
