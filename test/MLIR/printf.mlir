// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// A kernel's output lies between what the host prints before and after it.
// CHECK: before
// CHECK-COUNT-4: no arguments
// CHECK-DAG: item 0: -5 0.00 x
// CHECK-DAG: item 1: -4 0.25 x
// CHECK-DAG: item 2: -3 0.50 x
// CHECK: after
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  vector.print str "before\n"
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    gpu.printf "no arguments\n"
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %five = arith.constant 5 : i32
    %quarter = arith.constant 0.25 : f32
    %letter = arith.constant 120 : i32
    %id = arith.index_cast %tx : index to i32
    %int = arith.subi %id, %five : i32
    %whole = arith.sitofp %id : i32 to f32
    %real = arith.mulf %whole, %quarter : f32
    gpu.printf "item %lld: %d %.2f %c\n", %tx, %int, %real, %letter : index, i32, f32, i32
    gpu.terminator
  }
  vector.print str "after\n"
  return
}
