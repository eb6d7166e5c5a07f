// Without the fences, a few thousand accesses take minutes to schedule.
// RUN: clang -O1 -fpass-plugin=%plugin -S -emit-llvm %s -o - | FileCheck %s
// CHECK: store volatile
// CHECK: fence syncscope("singlethread")
// CHECK-NEXT: store volatile

#define TIMES_8(X) X X X X X X X X

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
long_block(volatile global int *p) {
  TIMES_8(TIMES_8(TIMES_8(*p = 1;)))
}
