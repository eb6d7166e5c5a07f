// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// A value passes through each kind of memory, and is mirrored within its block
// at each of the three barriers.
!shared = memref<5xindex, #gpu.address_space<workgroup>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!own = memref<4xindex, #gpu.address_space<private>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %size = arith.constant 48 : i32
  %out = memref.alloc() : memref<10xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c5, %sy = %c1, %sz = %c1)
             dynamic_shared_memory_size %size
             workgroup(%declared : !shared) private(%own : !own) {
    %id = gpu.global_id x
    %mirror = arith.subi %c4, %tx : index
    scf.for %k = %c0 to %c4 step %c1 {
      %multiple = arith.muli %id, %k : index
      memref.store %multiple, %own[%k] : !own
    }

    memref.store %id, %declared[%tx] : !shared
    gpu.barrier
    %a = memref.load %declared[%mirror] : !shared

    %bytes = gpu.dynamic_shared_memory : !bytes
    %dynamic = memref.view %bytes[%c8][] : !bytes to !shared
    %twice = arith.addi %a, %a : index
    memref.store %twice, %dynamic[%tx] : !shared
    gpu.barrier
    %b = memref.load %dynamic[%mirror] : !shared

    %allocated = memref.alloc() : !shared
    memref.store %b, %allocated[%tx] : !shared
    gpu.barrier
    %c = memref.load %allocated[%mirror] : !shared
    memref.dealloc %allocated : !shared

    %which = arith.remui %tx, %c4 : index
    %kept = memref.load %own[%which] : !own
    %digits = affine.apply affine_map<(a, b) -> (a * 100 + b)>(%c, %kept)
    memref.store %digits, %out[%id] : memref<10xindex>
    gpu.terminator
  }
  // CHECK: ( 800, 601, 404, 209, 0, 1800, 1606, 1414, 1224, 1000 )
  %all = vector.load %out[%c0] : memref<10xindex>, vector<10xindex>
  vector.print %all : vector<10xindex>
  return
}
