// RUN: %clang-cl spir64 -O0 %s | %weft-opt -passes=weft-normalize -S | FileCheck %s
// RUN: %clang-cl spir64 -O0 -DLEAF='get_local_id(0)' %s | not %weft-opt -passes=weft-normalize 2>&1 >/dev/null | FileCheck %s --check-prefix=LIMIT

#ifndef LEAF
#define LEAF 1
#endif

__attribute__((noinline)) int meet(int x) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return x + get_local_id(0);
}
__attribute__((noinline)) int pure(int x) { return x * 77; }

// CHECK-LABEL: define dso_local void @inner(
// CHECK-NOT: call i32
// CHECK: call void @weft.barrier()
// CHECK-NOT: call i32
// CHECK: mul nsw i32 {{.*}}, 77
kernel void inner(global int *out) { *out = pure(meet(*out)); }

// CHECK-LABEL: define dso_local void @outer(
// CHECK-COUNT-2: call void @weft.barrier()
kernel void outer(global int *out) {
  inner(out);
  inner(out + 1);
}

#define TWICE(name, callee) int name(int x) { return callee(callee(x)); }
#define TIMES16(name, callee) TWICE(name##a, callee) TWICE(name##b, name##a) TWICE(name##c, name##b) TWICE(name, name##c)
int leaf(int x) { return x * x + LEAF; }
TIMES16(f4, leaf) TIMES16(f8, f4) TIMES16(f12, f8) TIMES16(f16, f12) TIMES16(f20, f16) TIMES16(f24, f20)

// A tree of 2^24 calls stays a call, and does not crowd out the small callee.
// CHECK-LABEL: define dso_local void @tree(
// CHECK: call i32 @f24(
// CHECK: mul nsw i32 {{.*}}, 77
// LIMIT: error: {{.*}}in function tree {{.*}} larger than 2000000 instructions
kernel void tree(global int *out) { *out = pure(f24(*out)); }
