// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// Every id and size, in three dimensions.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc() : memref<4x6x6xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c3, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c2, %sz = %c4) {
    %x = gpu.global_id x
    %y = gpu.global_id y
    %z = gpu.global_id z
    %digits = affine.apply affine_map<(a, b, c, d, e, f) ->
        (900000 + a * 1000000 + b * 10000 + c * 1000 + d * 100 + e * 10 + f)>
        (%bz, %by, %bx, %tz, %ty, %tx)
    memref.store %digits, %out[%z, %y, %x] : memref<4x6x6xindex>
    %last = arith.constant 921312 : index
    %is_last = arith.cmpi eq, %digits, %last : index
    scf.if %is_last {
      gpu.printf "grid %ld %ld %ld block %ld %ld %ld\n", %gx, %gy, %gz, %sx, %sy, %sz
          : index, index, index, index, index, index
    }
    gpu.terminator
  }
  // CHECK: grid 2 3 1 block 3 2 4
  // CHECK: ( 900000, 900001, 900002, 901000, 901001, 901002 )
  %first = vector.load %out[%c0, %c0, %c0] : memref<4x6x6xindex>, vector<6xindex>
  vector.print %first : vector<6xindex>
  // CHECK: ( 910210, 910211, 910212, 911210, 911211, 911212 )
  %row = vector.load %out[%c2, %c3, %c0] : memref<4x6x6xindex>, vector<6xindex>
  vector.print %row : vector<6xindex>
  return
}
