// RUN: %avx512-ir %s -o %t.ll

// A kernel becomes a descriptor and an entry. Its local memory and its context
// are in the arena, since a variable would be shared between threads.
// RUN: %weft-opt -S -passes='%specialize<local=64>,weft-simplify,weft-place-barriers,weft-split,weft-item-loops,weft-entry' %t.ll | \
// RUN:   FileCheck %s --implicit-check-not=' global [' --implicit-check-not='call {{.*}}@weft.'
// CHECK: c"{{.*}}+avx512f
// CHECK: @weft_kernel_rotate = constant {{.*}} @rotate.entry, ptr @rotate.arena_size
// CHECK: define internal void @rotate.entry(
// CHECK: getelementptr {{.*}} %arena
// CHECK-NOT: define {{.*}}@rotate(

// Cleaning up at width 1 does not let LLVM's own vectorizers in.
// RUN: %weft-opt -S -passes='weft-cpu<width=1>' %t.ll | \
// RUN:   FileCheck %s --check-prefix=CLEAN --implicit-check-not='x i32>' --implicit-check-not=alloca
// CLEAN: define internal void @rotate.entry(

kernel void rotate(global int *p) {
  local int tile[64];
  int l = get_local_id(0), mine = p[get_global_id(0)];
  tile[l] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  p[get_global_id(0)] = tile[(l + 1) % 64] + mine;
}
