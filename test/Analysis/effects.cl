// RUN: %avx512-ir %s | %weft-opt -disable-output -passes='weft-normalize,print<weft-effects>' 2>&1 | FileCheck %s --match-full-lines
// RUN: %avx512-ir %s | %weft-opt -S -passes=weft-normalize | FileCheck %s --check-prefix=FLAGS

// CHECK-LABEL: @plain:
// CHECK-NEXT: %out: written
// CHECK-NEXT: %in: read
// CHECK-NEXT: %both: read, written
// CHECK-NEXT: %unused: nothing
// CHECK-NEXT: kernel: nothing
// FLAGS: define {{.*}} @plain(
// FLAGS-NOT: weft-flags
// FLAGS-SAME: %out, {{[^%]*}} "weft-flags"="8" {{[^%]*}} %in,
// FLAGS-NOT: weft-flags
// FLAGS-SAME: %both,
kernel void plain(global int *out, global int *in, global int *both, global int *unused) {
  out[get_global_id(0)] = in[0] + both[get_global_id(0)]++;
}

// CHECK-LABEL: @either:
// CHECK-NEXT: %a: written
// CHECK-NEXT: %b: written
kernel void either(global int *a, global int *b, int which) { *(which ? a : b) = 1; }

// CHECK-LABEL: @counts:
// CHECK-NEXT: %bins: only updated
// CHECK-NEXT: %peeked: read, written
// CHECK-NEXT: kernel: synchronizes
kernel void counts(global int *bins, global int *peeked) {
  atomic_add(bins, peeked[1]);
  atomic_inc(peeked);
}

// A pointer that was stored may come back, so `in` may be written.
// CHECK-LABEL: @stores_a_pointer:
// CHECK-NEXT: %table: read, written
// CHECK-NEXT: %in: escapes
// CHECK-NEXT: kernel: unknown writes
// FLAGS: define {{.*}} @stores_a_pointer(
// FLAGS-NOT: weft-flags
// FLAGS-SAME: {{{$}}
kernel void stores_a_pointer(global ulong *table, global int *in) {
  table[0] = (ulong)in;
  *(global int *)table[1] = 2;
}

// CHECK-LABEL: @uses_a_variable:
// CHECK-NEXT: %out: written
// CHECK-NEXT: @total: read
// CHECK-NEXT: kernel: nothing
global int total;
kernel void uses_a_variable(global int *out) { *out = total; }

// CHECK-LABEL: @draws_tickets:
// CHECK: kernel: synchronizes, polls in its group
kernel void draws_tickets(global int *out) {
  local int next;
  out[atomic_inc(&next)] = 1;
}

// CHECK-LABEL: @publishes:
// CHECK: kernel: synchronizes, orders accesses
kernel void publishes(global int *out) {
  out[0] = 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// CHECK-LABEL: @waits:
// CHECK: kernel: synchronizes, polls, may wait
kernel void waits(global volatile int *flag) {
  while (!*flag) {
  }
}

// What one item has polled reaches the loop's test through local memory.
// CHECK-LABEL: @waits_as_a_group:
// CHECK: kernel: synchronizes, polls, may wait
kernel void waits_as_a_group(global volatile int *flag) {
  local int seen;
  int done;
  do {
    if (get_local_id(0) == 0)
      seen = *flag;
    barrier(CLK_LOCAL_MEM_FENCE);
    done = seen;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (!done);
}

// The loop's variable is no counter.
// CHECK-LABEL: @tests_first:
// CHECK: kernel: synchronizes, polls, may wait
kernel void tests_first(global volatile int *flag) {
  local int seen;
  for (int done = 0; !done;) {
    if (get_local_id(0) == 0)
      seen = *flag;
    barrier(CLK_LOCAL_MEM_FENCE);
    done = seen;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
