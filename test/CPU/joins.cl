// What becomes of the places where paths join.

// RUN: weft compile %s -DINDEX --local 64 --triple x86_64-linux-gnu --cpu x86-64-v4 --plan x16 -S -o - \
// RUN:   | FileCheck %s --check-prefix=INDEX --implicit-check-not=vgatherq
#ifdef INDEX
// An index keeps its 32 bits behind a loop that may be skipped.
// INDEX: vgatherdps
kernel void k(global float *out, global const float *in, global const int *steps, int n) {
  int at = 0;
  for (int i = 0; i < n; i++)
    at = at * 3 + steps[i * 64 + get_global_id(0)];
  out[get_global_id(0)] = in[at];
}
#endif

// RUN: %avx512-ir -DLATCH %s | %weft-opt -disable-output -passes='%specialize<local=64>,weft-simplify,print<loops>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LATCH --implicit-check-not='depth 2'
#ifdef LATCH
// A `continue` makes no loop of its own.
// LATCH: Loop at depth 1
kernel void k(global int *out, global const int *next) {
  int at = get_global_id(0), found = 0;
  while (at) {
    at = next[at];
    if (next[at + 1] < 0)
      continue;
    out[found++] = at;
  }
}
#endif

// RUN: %avx512-ir -DSTORES %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify' \
// RUN:   | FileCheck %s --check-prefix=STORES --implicit-check-not='store i32'
#ifdef STORES
// STORES-LABEL: define {{.*}} @one_address(
// STORES: store i32
kernel void one_address(global int *out, global const int *a, global const int *b) {
  int i = get_global_id(0);
  if (a[i] > 0)
    out[i * 5] = a[i + 1];
  else
    out[i * 5] = b[i];
}

// STORES-LABEL: define {{.*}} @two_addresses(
// STORES-COUNT-2: store i32
kernel void two_addresses(global int *out, global const int *a, global const int *b) {
  int i = get_global_id(0);
  if (a[i] > 0)
    out[i] = a[i + 1];
  else
    out[i + 1000] = b[i];
}
#endif
