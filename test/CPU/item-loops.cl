// RUN: %avx512-ir %s -o %t.ll
// DEFINE: %{loops} = weft-place-barriers,weft-split,weft-item-loops

// Whole vectors need no mask, and one row needs no loop over y.
// RUN: %weft-opt -S -passes='%specialize<local=64>,weft-simplify,%{loops}<width=8>' %t.ll | \
// RUN:   FileCheck %s --check-prefix=WHOLE --implicit-check-not=y.loop --implicit-check-not='call {{.*}}masked'
// WHOLE: store <8 x i32>

// RUN: %weft-opt -S -passes='%specialize<local=100x3>,weft-simplify,%{loops}<width=8>' %t.ll | FileCheck %s --check-prefix=TAIL
// TAIL: y.loop:
// TAIL-DAG: store <8 x i32>
// TAIL-DAG: call void @llvm.masked.store.v8i32

// RUN: %weft-opt -S -passes='%specialize<local=64>,weft-simplify,%{loops}<width=1>' %t.ll | \
// RUN:   FileCheck %s --check-prefix=SCALAR --implicit-check-not='x i32>'
// SCALAR: x.loop:
// SCALAR: store i32

// The barrier keeps groups from being merged, so that the loops' bounds are known.
kernel void twice(global int *p) {
  int i = get_global_id(1) * 128 + get_global_id(0);
  p[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  p[i] += p[0];
}
