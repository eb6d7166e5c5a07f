// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// Moves between the seven lanes of a partial subgroup.
!out = memref<9x7xi32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %out = memref.alloc() : !out
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c7, %sy = %c1, %sz = %c1) {
    %i2 = arith.constant 2 : i32
    %i3 = arith.constant 3 : i32
    %i7 = arith.constant 7 : i32
    %none = arith.constant -1 : i32
    %id = arith.index_cast %tx : index to i32

    // CHECK: ( 2, 3, 0, 1, 6, -1, 4 )
    %xor, %xor_valid = gpu.shuffle xor %id, %i2, %i7 : i32
    %xor_or = arith.select %xor_valid, %xor, %none : i32
    memref.store %xor_or, %out[%c0, %tx] : !out

    // CHECK: ( -1, -1, 0, 1, 2, 3, 4 )
    %up, %up_valid = gpu.shuffle up %id, %i2, %i7 : i32
    %up_or = arith.select %up_valid, %up, %none : i32
    memref.store %up_or, %out[%c1, %tx] : !out

    // CHECK: ( 3, 4, 5, 6, -1, -1, -1 )
    %down, %down_valid = gpu.shuffle down %id, %i3, %i7 : i32
    %down_or = arith.select %down_valid, %down, %none : i32
    memref.store %down_or, %out[%c2, %tx] : !out

    // CHECK: ( 3, 3, 3, 3, 3, 3, 3 )
    %idx, %idx_valid = gpu.shuffle idx %id, %i3, %i7 : i32
    %idx_or = arith.select %idx_valid, %idx, %none : i32
    memref.store %idx_or, %out[%c3, %tx] : !out

    // CHECK: ( 2, 3, 4, 5, 6, 5, 6 )
    %wide = arith.sitofp %id : i32 to f64
    %wide_next, %wide_valid = gpu.shuffle down %wide, %i2, %i7 : f64
    %from_wide = arith.fptosi %wide_next : f64 to i32
    memref.store %from_wide, %out[%c4, %tx] : !out

    // CHECK: ( 0, 3, 0, 3, 6, 9, 12 )
    %byte = arith.trunci %id : i32 to i8
    %bytes = vector.broadcast %byte : i8 to vector<3xi8>
    %bytes_before, %bytes_valid = gpu.shuffle up %bytes, %i2, %i7 : vector<3xi8>
    %byte_sum = vector.reduction <add>, %bytes_before : vector<3xi8> into i8
    %from_bytes = arith.extsi %byte_sum : i8 to i32
    memref.store %from_bytes, %out[%c5, %tx] : !out

    // CHECK: ( 1, 2, 3, 0, -1, -1, -1 )
    %rotated, %rotated_valid = gpu.rotate %id, 1, 4 : i32
    %rotated_or = arith.select %rotated_valid, %rotated, %none : i32
    memref.store %rotated_or, %out[%c6, %tx] : !out

    // CHECK: ( 3, 3, 3, 3, 3, 3, 3 )
    %third = gpu.subgroup_broadcast %id, specific_lane %i3 : i32
    memref.store %third, %out[%c7, %tx] : !out

    // CHECK: ( -1, -1, 2, 2, 2, 2, 2 )
    %late = arith.cmpi sge, %id, %i2 : i32
    %first = scf.if %late -> i32 {
      %lowest = gpu.subgroup_broadcast %id, first_active_lane : i32
      scf.yield %lowest : i32
    } else {
      scf.yield %none : i32
    }
    memref.store %first, %out[%c8, %tx] : !out
    gpu.terminator
  }
  %rows = arith.constant 9 : index
  scf.for %r = %c0 to %rows step %c1 {
    %row = vector.load %out[%r, %c0] : !out, vector<7xi32>
    vector.print %row : vector<7xi32>
  }
  return
}
