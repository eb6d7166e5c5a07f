// At -O2, Clang's SPIR-V has been through the passes of a code generator. Weft undoes those that
// hide strides, and the results stay those of the source.

// RUN: %to-spirv -O2 %s -o %t.spv
// RUN: weft compile %t.spv --local 64 --weft-print-after=weft-simplify -o %t.o 2>&1 | FileCheck %s

// DEFINE: %{run} = for kernel in rows modulo strided; do for n in 0 1 7 -3; do \
// DEFINE:   weft run $file --kernel $kernel --global 128 --local 64 \
// DEFINE:     out=zeros:4096:int in=random:4096:int n=$n --crc out; done; done
// RUN: file=%s; %{run} >%t.source
// RUN: file=%t.spv; %{run} >%t.spirv
// RUN: diff %t.source %t.spirv

// CHECK-LABEL: define {{.*}}@rows{{[.(]}}
// CHECK-NOT: phi ptr
// CHECK-NOT: phi i64
// CHECK: ret void
kernel void rows(global uint *out, global const uint *in, int n) {
  int row = get_global_id(0);
  uint sum = 0;
  for (int k = 0; k < n; ++k)
    sum = sum * 3 + in[row * n + k];
  out[row] = sum;
}

// CHECK-LABEL: define {{.*}}@modulo{{[.(]}}
// CHECK: rem i32
kernel void modulo(global int *out, global const int *in, int n) {
  int i = get_global_id(0), side = 2 * n + 1;
  out[i] = in[i % side * 16 + abs(i / side)];
}

// The iterations that all items run get their copy, though the test is on the old index.
// CHECK-LABEL: define {{.*}}@strided{{[.(]}}
// CHECK: rest:
kernel void strided(global int *out, global const int *in, int n) {
  for (int i = get_local_id(0); i < 1000; i += 64)
    out[get_group_id(0) * 1000 + i] = in[i] ^ n;
}
