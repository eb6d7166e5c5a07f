// RUN: weft explain %s --local 64 --width 8 | FileCheck %s

// CHECK-LABEL: kernel appends,
// CHECK: region 0: width 8,
kernel void appends(global const int *rows, global int *seen, global int *next,
                    global int *count) {
  int v = get_global_id(0);
  for (int e = rows[v]; e < rows[v + 1]; e++)
    if (atomic_xchg(&seen[e], 1) == 0)
      next[atomic_inc(count)] = e;
}

// CHECK-LABEL: kernel locks_in_each_trip,
// CHECK: a loop may wait for another item
kernel void locks_in_each_trip(global int *lock, global int *sum, int n) {
  for (int i = 0; i < n; i++) {
    while (atomic_xchg(lock, 1))
      ;
    *sum += get_global_id(0);
    atomic_xchg(lock, 0);
  }
}

// CHECK-LABEL: kernel gives_up_in_the_end,
// CHECK: a loop may wait for another item
kernel void gives_up_in_the_end(global int *turn, int tries) {
  for (int i = 0; i < tries; i++)
    if (atomic_add(turn, 0) == get_global_id(0))
      break;
  atomic_inc(turn);
}

// CHECK-LABEL: kernel counts_only_successes,
// CHECK: a loop may wait for another item
kernel void counts_only_successes(global int *ready, global int *out, int n) {
  for (int i = 0; i < n;)
    if (atomic_add(&ready[i], 0))
      out[get_global_id(0)] += i++;
}
