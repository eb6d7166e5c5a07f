// Each thread that fails is named, and nothing that depends on its launch runs.
// RUN: %gpu-to-cpu %s -o %t
// RUN: not %run %t 2>&1 | FileCheck %s --implicit-check-not={{.}}

// CHECK:      passed
// CHECK-DAG:  {{.*}}block: [1,0,0], thread: [2,1,0] Assertion `too far` failed.
// CHECK-DAG:  {{.*}}block: [1,0,0], thread: [3,1,0] Assertion `too far` failed.
// CHECK-NEXT: weft: error: an assertion failed in a kernel

func.func @below(%limit: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %start = gpu.wait async
  %checked = gpu.launch async [%start] blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c2, %sz = %c1) {
    %id = affine.apply affine_map<(b, y, x) -> (8 * b + 4 * y + x)>(%bx, %ty, %tx)
    %near = arith.cmpi ult, %id, %limit : index
    cf.assert %near, "too far"
    gpu.barrier
    gpu.terminator
  }
  %told = gpu.launch async [%checked] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    gpu.printf "passed\n"
    gpu.terminator
  }
  gpu.wait [%told]
  return
}

func.func @main() {
  %c14 = arith.constant 14 : index
  %c16 = arith.constant 16 : index
  call @below(%c16) : (index) -> ()
  call @below(%c14) : (index) -> ()
  return
}
