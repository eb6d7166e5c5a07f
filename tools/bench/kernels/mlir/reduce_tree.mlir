!shared = memref<?xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @reduce_tree(%sums: memref<?xi32>, %in: memref<?x?xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %l = gpu.thread_id x
    %group = gpu.block_id x
    %size = gpu.block_dim x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %partial = memref.view %bytes[%c0][%size] : memref<?xi8, #gpu.address_space<workgroup>> to !shared
    %own = memref.load %in[%group, %l] : memref<?x?xi32>
    memref.store %own, %partial[%l] : !shared
    gpu.barrier
    %half = arith.shrui %size, %c1 : index
    scf.while (%step = %half) : (index) -> index {
      %more = arith.cmpi ugt, %step, %c0 : index
      scf.condition(%more) %step : index
    } do {
    ^bb0(%step: index):
      %active = arith.cmpi ult, %l, %step : index
      scf.if %active {
        %other = arith.addi %l, %step : index
        %a = memref.load %partial[%l] : !shared
        %b = memref.load %partial[%other] : !shared
        %sum = arith.addi %a, %b : i32
        memref.store %sum, %partial[%l] : !shared
      }
      gpu.barrier
      %next = arith.shrui %step, %c1 : index
      scf.yield %next : index
    }
    %first = arith.cmpi eq, %l, %c0 : index
    scf.if %first {
      %total = memref.load %partial[%c0] : !shared
      memref.store %total, %sums[%group] : memref<?xi32>
    }
    gpu.return
  }
}
