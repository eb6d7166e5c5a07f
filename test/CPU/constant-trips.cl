// A loop whose iterations constants decide is no loop after simplification.
// RUN: %avx512-ir -O2 %s | %weft-opt -S -passes='%specialize<local=256>,weft-simplify' \
// RUN:   | FileCheck %s --implicit-check-not='store ' --implicit-check-not='phi '

#define SHARE(name, count)                                                     \
  kernel void name(global int *p) {                                            \
    for (int i = get_local_id(0); i < count; i += get_local_size(0))           \
      p[i] = i;                                                                \
  }

// CHECK-LABEL: define {{.*}} @some_items(
// CHECK: br i1
// CHECK: store
SHARE(some_items, 100)

// CHECK-LABEL: define {{.*}} @twice(
// CHECK-NOT: br
// CHECK-COUNT-2: store
SHARE(twice, 512)

// CHECK-LABEL: define {{.*}} @once_or_twice(
// CHECK: store
// CHECK: br i1
// CHECK: store
SHARE(once_or_twice, 400)
