// A kernel file gives the local memory and any required local size.

// RUN: weft plan %s --kernel tiled --device k40 --global 1024,1024 --local-memory 100 | FileCheck %s
// CHECK: kernel tiled
// CHECK: items per group 8x4 = 32
// CHECK: at most 3, limited by local memory
// CHECK: local memory 12388 bytes
// CHECK-NOT: Try

// RUN: not weft plan %s --kernel tiled --device k40 --global 64,64 --local 8,8 2>&1 | \
// RUN:   FileCheck %s --check-prefix=REQUIRED
// REQUIRED: error: kernel 'tiled' requires a local size of 8x4x1

// RUN: not weft plan %s --global 64 2>&1 | FileCheck %s --check-prefix=WHICH
// WHICH: error: choose one with --kernel: tiled, other

__attribute__((reqd_work_group_size(8, 4, 1))) kernel void
tiled(global float *out, int n) {
  local float tile[3072];
  tile[get_local_id(0) * n] = out[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[n];
}

kernel void other(void) {}
