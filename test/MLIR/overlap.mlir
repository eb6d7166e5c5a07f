// A launch takes its memrefs to be disjoint only if they are.
// RUN: %gpu-to-cpu %s -o %t && %run %t | FileCheck %s --match-full-lines
// RUN: %mlir-opt %s --pass-pipeline='builtin.module(gpu-kernel-outlining,weft-prepare-gpu)' \
// RUN:   | FileCheck %s --check-prefix=NOTED

!rows = memref<?x4xi32>

// Gives 2 if the last row of `first` is the first of `second`, and else 1.
// NOTED: gpu.func @inside_kernel{{.*}}"memref.2.4.
func.func @inside(%first: !rows, %row: index, %second: !rows) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %one, %second[%c0, %c0] : !rows
    memref.store %two, %first[%row, %c0] : !rows
    %seen = memref.load %second[%c0, %c0] : !rows
    gpu.printf "%d\n", %seen : i32
    gpu.terminator
  }
  return
}

// The same, through a memref that has been made longer than it was.
// NOTED: gpu.func @beyond_kernel
// NOTED-NOT: "memref.
func.func @beyond(%first: !rows, %second: !rows) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %whole = memref.reinterpret_cast %first to offset: [0], sizes: [16], strides: [1] : !rows to memref<16xi32>
    memref.store %one, %second[%c0, %c0] : !rows
    memref.store %two, %whole[%c12] : memref<16xi32>
    %seen = memref.load %second[%c0, %c0] : !rows
    gpu.printf "%d\n", %seen : i32
    gpu.terminator
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c48 = arith.constant 48 : index
  %bytes = memref.alloc() : memref<64xi8>
  %three = memref.view %bytes[%c0][%c3] : memref<64xi8> to !rows
  %four = memref.view %bytes[%c0][%c4] : memref<64xi8> to !rows
  %last = memref.view %bytes[%c48][%c1] : memref<64xi8> to !rows
  // What is registered is no limit to what a kernel is given.
  %a = memref.cast %three : !rows to memref<*xi32>
  %b = memref.cast %last : !rows to memref<*xi32>
  gpu.host_register %a : memref<*xi32>
  gpu.host_register %b : memref<*xi32>
  // CHECK: 1
  call @inside(%three, %c2, %last) : (!rows, index, !rows) -> ()
  // CHECK-NEXT: 2
  call @inside(%four, %c3, %last) : (!rows, index, !rows) -> ()
  // CHECK-NEXT: 2
  call @beyond(%three, %last) : (!rows, !rows) -> ()
  return
}
