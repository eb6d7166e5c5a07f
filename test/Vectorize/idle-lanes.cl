// Where no lane is active, `l - 128` wraps in all of them. The masked load
// would then be 16 GiB away, on an unmapped page, which is slow.

// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=256>,weft-simplify,weft-vectorize<width=8>' \
// RUN:   | FileCheck %s

// CHECK: [[LOW:%.*]] = trunc i64 {{.*}} to i32
// CHECK-NEXT: [[NEAR:%.*]] = sext i32 [[LOW]] to i64
// CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr i8, ptr {{.*}}, i64 [[NEAR]]
// CHECK: @llvm.masked.load{{.*}}[[ADDRESS]],
kernel void shift(global uint *out, global const uint *in) {
  uint l = get_local_id(0);
  out[get_global_id(0)] = l >= 128 ? in[l - 128] : 0;
}
