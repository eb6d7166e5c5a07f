// RUN: %clang-cl spir64 -O0 %s | %weft-opt -passes=weft-normalize -S | FileCheck %s

void copy(global int *restrict to, global const int *restrict from) { *to = *from; }

// CHECK-LABEL: define {{.*}} @apart
// CHECK-SAME: ptr noalias
// CHECK: store {{.*}} !noalias
kernel void apart(global int *restrict a, global int *b) { copy(a, b); }

// CHECK-LABEL: define {{.*}} @meets
// CHECK-NOT: {{ptr noalias|!noalias}}
// CHECK: ret void
kernel void meets(global int *restrict a, global int *b) {
  copy(a, b);
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// CHECK-LABEL: define {{.*}} @locks
// CHECK-NOT: {{ptr noalias|!noalias}}
// CHECK: ret void
kernel void locks(global int *restrict a, global int *b) {
  if (atomic_xchg(b + 1, 1))
    copy(a, b);
}
