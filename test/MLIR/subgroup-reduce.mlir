// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// A block of 36 has one whole subgroup and one of four lanes.
!out = memref<7x36xi32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c36 = arith.constant 36 : index
  %out = memref.alloc() : !out
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c36, %sy = %c1, %sz = %c1) {
    %id = arith.index_cast %tx : index to i32

    // CHECK: ( 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 134, 134, 134, 134 )
    %sum = gpu.subgroup_reduce add %id : (i32) -> i32
    memref.store %sum, %out[%c0, %tx] : !out

    // CHECK: ( 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 31, 35, 35, 35, 35 )
    %real = arith.sitofp %id : i32 to f32
    %real_max = gpu.subgroup_reduce maxnumf %real uniform : (f32) -> f32
    %max = arith.fptosi %real_max : f32 to i32
    memref.store %max, %out[%c1, %tx] : !out

    // CHECK: ( 0, 256, 2, 256, 4, 256, 6, 256, 8, 256, 10, 256, 12, 256, 14, 256, 16, 256, 18, 256, 20, 256, 22, 256, 24, 256, 26, 256, 28, 256, 30, 256, 32, 68, 34, 68 )
    %odd = arith.trunci %id : i32 to i1
    %of_odd = scf.if %odd -> i32 {
      %odd_sum = gpu.subgroup_reduce add %id : (i32) -> i32
      scf.yield %odd_sum : i32
    } else {
      scf.yield %id : i32
    }
    memref.store %of_odd, %out[%c2, %tx] : !out

    // CHECK: ( 6, 6, 6, 6, 22, 22, 22, 22, 38, 38, 38, 38, 54, 54, 54, 54, 70, 70, 70, 70, 86, 86, 86, 86, 102, 102, 102, 102, 118, 118, 118, 118, 134, 134, 134, 134 )
    %fours = gpu.subgroup_reduce add %id cluster(size = 4) : (i32) -> i32
    memref.store %fours, %out[%c3, %tx] : !out

    // CHECK: ( 0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13, 16, 17, 16, 17, 20, 21, 20, 21, 24, 25, 24, 25, 28, 29, 28, 29, 32, 33, 32, 33 )
    %long = arith.extsi %id : i32 to i64
    %long_min = gpu.subgroup_reduce minsi %long cluster(size = 2, stride = 2) : (i64) -> i64
    %min = arith.trunci %long_min : i64 to i32
    memref.store %min, %out[%c4, %tx] : !out

    // CHECK: ( 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 496, 166, 166, 166, 166 )
    %pair = vector.from_elements %id, %sum : vector<2xi32>
    %pair_min = gpu.subgroup_reduce minui %pair : (vector<2xi32>) -> vector<2xi32>
    %both = vector.reduction <add>, %pair_min : vector<2xi32> into i32
    memref.store %both, %out[%c5, %tx] : !out

    // CHECK: ( 322000, 322001, 322002, 322003, 322004, 322005, 322006, 322007, 322008, 322009, 322010, 322011, 322012, 322013, 322014, 322015, 322016, 322017, 322018, 322019, 322020, 322021, 322022, 322023, 322024, 322025, 322026, 322027, 322028, 322029, 322030, 322031, 322100, 322101, 322102, 322103 )
    %size = gpu.subgroup_size : index
    %count = gpu.num_subgroups : index
    %subgroup = gpu.subgroup_id : index
    %lane = gpu.lane_id
    %digits = affine.apply affine_map<(a, b, c, d) -> (a * 10000 + b * 1000 + c * 100 + d)>
        (%size, %count, %subgroup, %lane)
    %ids = arith.index_cast %digits : index to i32
    memref.store %ids, %out[%c6, %tx] : !out
    gpu.terminator
  }
  %rows = arith.constant 7 : index
  scf.for %r = %c0 to %rows step %c1 {
    %row = vector.load %out[%r, %c0] : !out, vector<36xi32>
    vector.print %row : vector<36xi32>
  }
  return
}
