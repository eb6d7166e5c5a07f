// RUN: %avx512-ir %s -o %t.ll
// DEFINE: %{check} = %weft-opt -S %t.ll -passes
// RUN: %{check}='%specialize<local=64>,weft-simplify,weft-vectorize<width=4>' | FileCheck %s -DW=4
// RUN: %{check}='%specialize<local=64>,weft-simplify,weft-vectorize<width=16>' | FileCheck %s -DW=16

#define I get_global_id(0)

// CHECK-LABEL: define {{.*}} @broadcast.step(
// CHECK: load i32
// CHECK-NOT: load
// CHECK: store <[[W]] x i32>
// CHECK-LABEL: define {{.*}} @broadcast.masked(
kernel void broadcast(global int *out, global int *in) { out[I] = in[7]; }

// CHECK-LABEL: define {{.*}} @backward.step(
// CHECK-NOT: gather
// CHECK: load <[[W]] x i32>
// CHECK: {{shufflevector|vector.reverse}}
// CHECK-LABEL: define {{.*}} @backward.masked(
kernel void backward(global int *out, global int *in, int n) { out[I] = in[n - I]; }

// Neighbouring fields are loaded together and shuffled apart.
// CHECK-LABEL: define {{.*}} @pairs.step(
// CHECK-NOT: {{gather|load i32}}
// CHECK: shufflevector
// CHECK-NOT: {{gather|load i32}}
// CHECK-LABEL: define {{.*}} @pairs.masked(
kernel void pairs(global int *out, global int *in) { out[I] = in[2 * I] - in[2 * I + 1]; }

// Each lane's volatile store is one of its own.
// CHECK-LABEL: define {{.*}} @per_lane.step(
// CHECK-NOT: store volatile <
// CHECK: store volatile i32
// CHECK-LABEL: define {{.*}} @per_lane.masked(
kernel void per_lane(global volatile int *out) { out[I] = I; }

// The stride is tested without the row, which a disjoint `or` adds here.
// CHECK-LABEL: define {{.*}} @clamped_in_row.step(
// CHECK: [[COLUMN:%.*]] = {{.*}}call <[[W]] x i32> @llvm.{{[su]}}min
// CHECK: icmp ne <[[W]] x i32> [[COLUMN]],
kernel void clamped_in_row(global int *out, global const int *in, int row) {
  out[I] = in[row * 4096 + clamp((int)I - 1, 0, 4095)];
}
