// RUN: %gpu-to-cpu %s | not %run 2>&1 | FileCheck %s --implicit-check-not='bug report'

// CHECK: Assertion `too far` failed
// CHECK: weft: error: the program trapped

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %near = arith.cmpi ult, %tx, %c3 : index
    cf.assert %near, "too far"
    gpu.terminator
  }
  return
}
