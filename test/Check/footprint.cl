// An access beyond the footprint is reported. Here the compiler is made to claim
// that the kernel reads 3 elements ahead, where it reads 5.

// RUN: clang --target=spir64 -O0 -Xclang -disable-O0-optnone -gline-tables-only -cl-kernel-arg-info -emit-llvm -S %s -o %t.ll
// RUN: %weft-opt -passes=weft-normalize,weft-check -S %t.ll -o %t.right.ll
// RUN: sed '/weft-footprint/s/0140000005/0140000003/' %t.right.ll > %t.wrong.ll
// DEFINE: %{args} = --global 32 --local 16 out=zeros:32 in=iota:40
// RUN: weft run %t.right.ll %{args}
// RUN: not weft run %t.wrong.ll %{args} 2>&1 | FileCheck %s

// CHECK:      footprint.cl:[[#@LINE+4]]:{{[0-9]+}}: error: internal error in Weft: read of 4 bytes at byte 76 of buffer 'in', which is beyond the kernel's footprint
// CHECK-NEXT: by work-item global (14), local (14), group (0)
// CHECK-NEXT: 4 times in all
kernel void ahead(global int *out, global const int *in) {
  out[get_global_id(0)] = in[get_global_id(0) + 5];
}
