// The first release's plugin wrote no tag, and left out waits. Each operation
// of such a program ends before the host goes on.
// RUN: %gpu-to-cpu %s | sed -e 's/weft-mlir-2\\0A//' -e '/llvm.call @mgpuStreamSynchronize/d' > %t
// RUN: not grep weft-mlir-2 %t
// RUN: env WEFT_THREADS=2 %run %t | FileCheck %s --match-full-lines

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %many = arith.constant 1000000 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sum = gpu.alloc host_shared () : memref<1xi32>
  gpu.memset %sum, %zero : memref<1xi32>, i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %many, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %old = memref.atomic_rmw addi %one, %sum[%c0] : (i32, memref<1xi32>) -> i32
    gpu.terminator
  }
  %value = memref.load %sum[%c0] : memref<1xi32>
  // CHECK: 1000000
  vector.print %value : i32
  return
}
