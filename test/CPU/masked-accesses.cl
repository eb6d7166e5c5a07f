// REQUIRES: x86_64
// RUN: weft compile %s --cpu x86-64-v3 --local 64 --width 8 --emit ir -o - | FileCheck %s

// AVX2 stores under a mask slowly. Local memory is the thread's own, so whole
// vectors go back into it.
// CHECK-LABEL: define {{.*}} @test.entry
// CHECK: %[[OLD:.*]] = load volatile <8 x i32>
// CHECK: %[[NEW:.*]] = select <8 x i1> {{.*}}, <8 x i32> %[[OLD]]
// CHECK: store <8 x i32> %[[NEW]]
// Another thread may own the neighbours in global memory.
// CHECK: @llvm.masked.store.v8i32
kernel void test(global int *out, global const int *in) {
  local int kept[64];
  int l = get_local_id(0);
  kept[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (in[l] > 0)
    kept[l] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (kept[63 - l])
    out[l] = 1;
}

// A mask goes round a loop in the form that comparisons make and blends take.
// CHECK-LABEL: define {{.*}} @halve.entry
// CHECK-NOT: phi <8 x i1>
// CHECK: sext <8 x i1> {{.*}} to <8 x i32>
// CHECK-NOT: phi <8 x i1>
kernel void halve(global float *p) {
  float x = p[get_global_id(0)];
  while (x > 1)
    x *= 0.5f;
  p[get_global_id(0)] = x;
}

// No instruction loads bytes under a mask, but a whole vector cannot fault on
// the page of an active lane.
// CHECK-LABEL: define {{.*}} @bytes.entry
// CHECK: and i64 %{{.*}}, 4095
// CHECK: load volatile <8 x i8>
kernel void bytes(global int *out, global const uchar *in) {
  size_t i = get_global_id(0);
  if (out[i])
    out[i] = in[i];
}
