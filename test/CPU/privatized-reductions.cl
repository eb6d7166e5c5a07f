// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify' \
// RUN:   | FileCheck %s --implicit-check-not=weft-privatized

#define BIN (bins + in[get_global_id(0)])
#define KERNEL(name)                                                           \
  kernel void name(global int *bins, global int *in, global int *other)

// CHECK-LABEL: define {{.*}} @histogram(
// CHECK: atomicrmw add {{.*}} syncscope("weft-privatized")
// CHECK: atomicrmw sub {{.*}} syncscope("weft-privatized")
// CHECK: atomicrmw or {{.*}} syncscope("weft-privatized")
KERNEL(histogram) {
  atomic_inc(BIN);
  atomic_dec(bins);
  atomic_fetch_or_explicit((global atomic_int *)other, in[0],
                           memory_order_relaxed);
}

// CHECK-LABEL: define {{.*}} @reads_the_bins(
KERNEL(reads_the_bins) {
  atomic_inc(BIN);
  other[0] = bins[1];
}

KERNEL(finds_extremes) { atomic_max(BIN, in[0]); }

KERNEL(mixes_operations) {
  atomic_inc(BIN);
  atomic_and(bins, 255);
}

KERNEL(uses_a_result) {
  atomic_inc(BIN);
  in[atomic_inc(other)] = 0;
}

KERNEL(releases) {
  atomic_fetch_add_explicit((global atomic_int *)BIN, 1, memory_order_release);
}

KERNEL(publishes) {
  atomic_inc(BIN);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(other);
}

KERNEL(waits) {
  atomic_inc(BIN);
  while (*(volatile global int *)other)
    ;
}

KERNEL(follows_a_pointer) {
  atomic_inc(BIN);
  in[0] = **(global int *global *)other;
}

KERNEL(is_watched_by_the_host) {
  atomic_fetch_add_explicit((global atomic_int *)BIN, 1, memory_order_relaxed,
                            memory_scope_all_svm_devices);
}

// CHECK-LABEL: define {{.*}} @adds_floats(
// CHECK-NOT: cmpxchg
// CHECK: atomicrmw fadd {{.*}} syncscope("weft-privatized")
// CHECK-NOT: cmpxchg
// CHECK: ret void
KERNEL(adds_floats) {
  volatile global int *bin = BIN;
  int seen = *bin, old;
  do
    old = seen, seen = atomic_cmpxchg(bin, old, as_int(as_float(old) + 0.1f));
  while (seen != old);
}
