// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// Kernels written as functions: arguments of each kind, a strided view, a
// callee, and two kernels in one module.
module attributes {gpu.container_module} {
gpu.module @kernels {
  func.func @square(%x: f64) -> f64 {
    %y = arith.mulf %x, %x : f64
    return %y : f64
  }
  gpu.func @fill(%out: memref<?xf64>, %small: i8, %flag: i1, %pair: vector<2xf64>) kernel {
    %i = gpu.global_id x
    %id = arith.index_cast %i : index to i8
    %sum = arith.addi %id, %small : i8
    %x = arith.sitofp %sum : i8 to f64
    %a = vector.extract %pair[0] : f64 from vector<2xf64>
    %b = vector.extract %pair[1] : f64 from vector<2xf64>
    %scale = arith.select %flag, %a, %b : f64
    %y = arith.mulf %x, %scale : f64
    memref.store %y, %out[%i] : memref<?xf64>
    gpu.return
  }
  gpu.func @square_all(%view: memref<?xf64, strided<[?], offset: ?>>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %view[%i] : memref<?xf64, strided<[?], offset: ?>>
    %y = func.call @square(%x) : (f64) -> f64
    memref.store %y, %view[%i] : memref<?xf64, strided<[?], offset: ?>>
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %small = arith.constant -2 : i8
  %false = arith.constant false
  %pair = arith.constant dense<[100.0, 3.0]> : vector<2xf64>
  %fixed = memref.alloc() : memref<6xf64>
  %out = memref.cast %fixed : memref<6xf64> to memref<?xf64>
  gpu.launch_func @kernels::@fill blocks in (%c2, %c1, %c1) threads in (%c3, %c1, %c1)
      args(%out : memref<?xf64>, %small : i8, %false : i1, %pair : vector<2xf64>)
  %odd = memref.subview %out[%c1][%c3][%c2] : memref<?xf64> to memref<?xf64, strided<[?], offset: ?>>
  gpu.launch_func @kernels::@square_all blocks in (%c1, %c1, %c1) threads in (%c3, %c1, %c1)
      args(%odd : memref<?xf64, strided<[?], offset: ?>>)
  // A grid of no blocks runs nothing.
  gpu.launch_func @kernels::@square_all blocks in (%c0, %c1, %c1) threads in (%c3, %c1, %c1)
      args(%odd : memref<?xf64, strided<[?], offset: ?>>)
  // CHECK: ( -6, 9, 0, 9, 6, 81 )
  %all = vector.load %out[%c0] : memref<?xf64>, vector<6xf64>
  vector.print %all : vector<6xf64>
  return
}
}
