// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// The rest of what kernels are made of: vector, scf, integer arith and math,
// and atomics.
memref.global constant @matrices : memref<3x2x2xf32> =
    dense<[[[1.0, 2.0], [3.0, 4.0]], [[0.0, 1.0], [1.0, 0.0]], [[2.0, 0.0], [-1.0, 3.0]]]>

func.func @squares() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %in = memref.get_global @matrices : memref<3x2x2xf32>
  %out = memref.alloc() : memref<3x4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %pad = arith.constant 0.0 : f32
    %zero = arith.constant dense<0.0> : vector<2x2xf32>
    %m = vector.transfer_read %in[%tx, %c0, %c0], %pad : memref<3x2x2xf32>, vector<2x2xf32>
    %square = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]
    } %m, %m, %zero : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
    %sums = vector.multi_reduction <add>, %square, %pad [0, 1] : vector<2x2xf32> to f32
    %flat = vector.shape_cast %square : vector<2x2xf32> to vector<4xf32>
    %with_sum = vector.insert %sums, %flat[3] : f32 into vector<4xf32>
    vector.transfer_write %with_sum, %out[%tx, %c0] : vector<4xf32>, memref<3x4xf32>
    gpu.terminator
  }
  // CHECK: ( ( 7, 10, 15, 54 ), ( 1, 0, 0, 2 ), ( 4, 0, -5, 8 ) )
  %pad = arith.constant 0.0 : f32
  %all = vector.transfer_read %out[%c0, %c0], %pad : memref<3x4xf32>, vector<3x4xf32>
  vector.print %all : vector<3x4xf32>
  return
}

// Eight items read a vector of four each from an array of 30.
func.func @ragged_edge() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c30 = arith.constant 30 : index
  %one = arith.constant 1.0 : f32
  %in = memref.alloc(%c30) : memref<?xf32>
  linalg.fill ins(%one : f32) outs(%in : memref<?xf32>)
  %out = memref.alloc() : memref<8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %pad = arith.constant 0.25 : f32
    %first = arith.muli %tx, %c4 : index
    %four = vector.transfer_read %in[%first], %pad : memref<?xf32>, vector<4xf32>
    %roots = math.sqrt %four : vector<4xf32>
    %sum = vector.reduction <add>, %roots : vector<4xf32> into f32
    memref.store %sum, %out[%tx] : memref<8xf32>
    gpu.terminator
  }
  // CHECK: ( 4, 4, 4, 4, 4, 4, 4, 3 )
  %all = vector.load %out[%c0] : memref<8xf32>, vector<8xf32>
  vector.print %all : vector<8xf32>
  return
}

// The Collatz steps of 1 to 1000: their sum and their maximum. Then the sums of
// the numbers' set bits, of their thirds rounded up, and of their squares.
func.func @integers() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %c100 = arith.constant 100 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %out = memref.alloc() : memref<5xi32>
  linalg.fill ins(%i0 : i32) outs(%out : memref<5xi32>)
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c10, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c100, %sy = %c1, %sz = %c1) {
    %index = gpu.global_id x
    %id = arith.index_cast %index : index to i32
    %start = arith.addi %id, %i1 : i32
    %end, %steps = scf.while (%n = %start, %count = %i0) : (i32, i32) -> (i32, i32) {
      %more = arith.cmpi ne, %n, %i1 : i32
      scf.condition(%more) %n, %count : i32, i32
    } do {
    ^bb0(%n: i32, %count: i32):
      %odd = arith.trunci %n : i32 to i1
      %half = arith.divui %n, %i2 : i32
      %triple = arith.muli %n, %i3 : i32
      %grown = arith.addi %triple, %i1 : i32
      %next = arith.select %odd, %grown, %half : i32
      %counted = arith.addi %count, %i1 : i32
      scf.yield %next, %counted : i32, i32
    }
    %bits = math.ctpop %start : i32
    %third = arith.ceildivsi %start, %i3 : i32
    %square = arith.muli %start, %start : i32
    memref.atomic_rmw addi %steps, %out[%c0] : (i32, memref<5xi32>) -> i32
    memref.atomic_rmw maxs %steps, %out[%c1] : (i32, memref<5xi32>) -> i32
    memref.atomic_rmw addi %bits, %out[%c2] : (i32, memref<5xi32>) -> i32
    memref.atomic_rmw addi %third, %out[%c3] : (i32, memref<5xi32>) -> i32
    memref.generic_atomic_rmw %out[%c4] : memref<5xi32> {
    ^bb0(%old: i32):
      %new = arith.addi %old, %square : i32
      memref.atomic_yield %new : i32
    }
    gpu.terminator
  }
  // CHECK: ( 59542, 178, 4938, 167167, 333833500 )
  %all = vector.load %out[%c0] : memref<5xi32>, vector<5xi32>
  vector.print %all : vector<5xi32>
  return
}

func.func @main() {
  call @squares() : () -> ()
  call @ragged_edge() : () -> ()
  call @integers() : () -> ()
  return
}
