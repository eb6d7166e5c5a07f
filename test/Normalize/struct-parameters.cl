// RUN: %clang-cl spir64 -O0 -fno-discard-value-names %s | %weft-opt -passes=weft-normalize -S | FileCheck %s
// RUN: %clang-cl nvptx64-unknown-nvidiacl -O2 -fno-discard-value-names %s | %weft-opt -passes=weft-normalize -S | FileCheck %s

typedef struct {
  int table[80];
} lookup;

int look(lookup l, int i) { return l.table[i]; }

// CHECK-LABEL: @reads(
// CHECK-NOT: alloca
// CHECK: getelementptr {{.*}} ptr %l,
// CHECK: ret void
kernel void reads(global int *out, lookup l) { *out = look(l, *out); }

// CHECK-LABEL: @writes(
// CHECK: [[COPY:%.*]] = alloca %struct.lookup
// CHECK: @llvm.memcpy{{.*}}[[COPY]], ptr align {{[0-9]+}} %l, i64 320
kernel void writes(global int *out, lookup l) {
  l.table[out[1]] = 1;
  *out = l.table[*out];
}

typedef struct {
  float8 wide[10];
} aligned;

// The argument block is aligned to only 16 bytes.
// CHECK-LABEL: @overaligned(
// CHECK: @llvm.memcpy{{.*}}(ptr align 32 %a.copy, ptr align 16 %a, i64 320
kernel void overaligned(global float8 *out, aligned a) { *out = a.wide[out->x > 0]; }
