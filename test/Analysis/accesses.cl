// RUN: %avx512-ir %s | %weft-opt -disable-output \
// RUN:   -passes='%specialize<local=64>,weft-simplify,print<weft-accesses>' 2>&1 | FileCheck %s

#define I get_global_id(0)

// CHECK-LABEL: @forward
// CHECK-NEXT: load {{.*}}: uniform
// CHECK-NEXT: store {{.*}}: contiguous
kernel void forward(global int *out, global int *in) { out[I] = in[7]; }

// CHECK-LABEL: @backward
// CHECK-NEXT: store {{.*}}: contiguous
kernel void backward(global int *out, int n) { out[n - I] = 0; }

// CHECK-LABEL: @fields
// CHECK-COUNT-2: load {{.*}}: strided by 12 bytes, in a group of 2
kernel void fields(global int *out, global int *in) { out[I] = in[3 * I] - in[3 * I + 2]; }

// CHECK-LABEL: @indirect
// CHECK: store {{.*}}: gather
kernel void indirect(global int *out, global int *in) { out[in[I]] = 0; }

// The index may wrap within a vector, so only a test at run time can tell.
// CHECK-LABEL: @wraps
// CHECK-NEXT: store {{.*}}: guessed by 4 bytes
kernel void wraps(global int *out, uchar n) { out[(uchar)(I + n)] = 0; }

// CHECK-LABEL: @is_volatile
// CHECK-NEXT: store {{.*}}: per lane
kernel void is_volatile(global volatile int *out) { out[I] = 0; }

// LLVM writes this subtraction as an exclusive or.
// CHECK-LABEL: @mirrored
// CHECK-NEXT: store {{.*}}: contiguous
kernel void mirrored(global int *out) { out[63 - get_local_id(0)] = 0; }

// CHECK-LABEL: @edge
// CHECK-NEXT: store {{.*}}: guessed by 4 bytes
kernel void edge(global int *out, int n) { out[I + (I != n)] = 0; }

// CHECK-LABEL: @rows_by_division
// CHECK-NEXT: store {{.*}}: guessed by 4 bytes
kernel void rows_by_division(global int *out, int n, int pitch) {
  int i = I, row = i / n;
  out[row * pitch + (i - row * n)] = 0;
}
