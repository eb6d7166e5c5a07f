// REQUIRES: x86_64
// RUN: weft compile %s --cpu x86-64-v4 --local 64 --width 16 --emit ir -o - | FileCheck %s

#define ID ((int)get_global_id(0))

// CHECK-LABEL: define {{.*}} @resample.entry
// CHECK: @llvm.masked.load.v32i32
// CHECK: @llvm.x86.avx512.vpermi2var.d.512
kernel void resample(global float *out, global const float *in, float scale) {
  out[ID] = in[(int)(ID * scale)];
}

// CHECK-LABEL: define {{.*}} @from_data.entry
// CHECK-NOT: call {{.*}} @llvm.x86.avx512
// CHECK: ret void
kernel void from_data(global int *out, global const int *in) {
  out[ID] = in[in[ID] / 2];
}

// CHECK-LABEL: define {{.*}} @chosen_by_data.entry
// CHECK-NOT: call {{.*}} @llvm.x86.avx512
// CHECK: ret void
kernel void chosen_by_data(global int *out, global const int *in, int far) {
  out[ID] = in[(ID + (out[ID] ? far : 0)) / 2];
}

// CHECK-LABEL: define {{.*}} @table.entry
// CHECK-NOT: @llvm.masked.gather
// CHECK: @llvm.x86.avx512.permvar.si.512(<16 x i32> <i32 2, i32 3, i32 5, i32 7,
constant int primes[] = {2, 3, 5, 7, 11};
kernel void table(global int *p) { p[ID] = primes[p[ID]]; }

// CHECK-LABEL: define {{.*}} @pairs_a_power_apart.entry
// CHECK: load <16 x i32>
kernel void pairs_a_power_apart(global int *out, global const int *in, int k) {
  out[ID] = in[(ID >> k << (k + 1)) + (ID & ((1 << k) - 1))];
}
