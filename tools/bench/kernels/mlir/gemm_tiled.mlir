!tile = memref<16x16xf32, #gpu.address_space<workgroup>>
!matrix = memref<?x?xf32>

gpu.module @kernels {
  gpu.func @gemm_tiled(%c: !matrix, %a: !matrix, %b: !matrix, %side: i32)
      workgroup(%tile_a: !tile, %tile_b: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0.0 : f32
    %n = arith.index_cast %side : i32 to index
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %total = scf.for %t = %c0 to %n step %c16 iter_args(%before = %zero) -> f32 {
      %tx = arith.addi %t, %x : index
      %ty = arith.addi %t, %y : index
      %from_a = memref.load %a[%row, %tx] : !matrix
      %from_b = memref.load %b[%ty, %column] : !matrix
      memref.store %from_a, %tile_a[%y, %x] : !tile
      memref.store %from_b, %tile_b[%y, %x] : !tile
      gpu.barrier
      %after = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum = %before) -> f32 {
        %p = memref.load %tile_a[%y, %k] : !tile
        %q = memref.load %tile_b[%k, %x] : !tile
        %next = math.fma %p, %q, %sum : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %after : f32
    }
    memref.store %total, %c[%row, %column] : !matrix
    gpu.return
  }
}
