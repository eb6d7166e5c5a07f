// RUN: clang --target=spir64 -O0 -Xclang -disable-O0-optnone -fno-discard-value-names \
// RUN:   -emit-llvm -S %s -o %t.ll
// RUN: %weft-opt -passes=weft-normalize,weft-check -S %t.ll -o %t.once.ll
// RUN: FileCheck %s <%t.once.ll

// A checked kernel is not instrumented again.
// RUN: %weft-opt -passes=weft-normalize,weft-check,weft-check -S %t.ll | diff - %t.once.ll

// An access that is plainly within its array gets no test.
// CHECK-LABEL: define {{.*}} @constant_indices(
// CHECK-NOT:   br i1
// CHECK:       ret void
kernel void constant_indices(int x) {
  int pair[2];
  pair[0] = x;
  pair[1] = pair[0];
}

// Bounds are offsets, so the array's address does not escape.
// CHECK-LABEL: define {{.*}} @variable_index(
// CHECK-NOT:   ptrtoint
// CHECK:       br i1 %{{.*}}, label %[[FAULT:[0-9]+]], label %[[PROCEED:[0-9]+]]
// CHECK:       [[FAULT]]:
// CHECK:       call void %{{.*}}@weft.check.site{{.*}}, i64 4, i64 8)
// CHECK:       [[PROCEED]]:
// CHECK-NEXT:  store i32 7
kernel void variable_index(int i) {
  int pair[2];
  pair[i] = 7;
}

// CHECK: attributes {{.*}}"weft-checked"="1"
