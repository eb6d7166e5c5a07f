// RUN: %gpu-to-cpu %s -o %t
// RUN: not %run %t -e large_block 2>&1 | FileCheck %s --check-prefix=BLOCK
// RUN: not %run %t -e negative_grid 2>&1 | FileCheck %s --check-prefix=GRID
// RUN: not %run %t -e foreign_free 2>&1 | FileCheck %s --check-prefix=FREE

func.func @launch(%blocks: index, %threads: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    gpu.printf "ran\n"
    gpu.terminator
  }
  return
}

// BLOCK-NOT: ran
// BLOCK: error: cannot launch 'launch_kernel': a block must have 1 to 1024 threads
func.func @large_block() {
  %c1 = arith.constant 1 : index
  %c1025 = arith.constant 1025 : index
  call @launch(%c1, %c1025) : (index, index) -> ()
  return
}

// GRID: error: cannot launch 'launch_kernel': a size is negative
func.func @negative_grid() {
  %c1 = arith.constant 1 : index
  %negative = arith.constant -1 : index
  call @launch(%negative, %c1) : (index, index) -> ()
  return
}

// FREE: error: gpu.dealloc of memory that is not from gpu.alloc
func.func @foreign_free() {
  %host = memref.alloc() : memref<4xi32>
  gpu.dealloc %host : memref<4xi32>
  return
}
