// OpenCL C fuses a product into a sum by default, so this spells that out.
gpu.module @kernels {
  gpu.func @mandelbrot(%steps: memref<?x?xi32>, %n: i32, %limit: i32) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %zero = arith.constant 0.0 : f32
    %two = arith.constant 2.0 : f32
    %four = arith.constant 4.0 : f32
    %span = arith.constant dense<3.0> : vector<2xf32>
    %corner = arith.constant dense<[-2.25, -1.5]> : vector<2xf32>
    %x = gpu.global_id x
    %y = gpu.global_id y
    %index = vector.from_elements %x, %y : vector<2xindex>
    %pixel = arith.index_cast %index : vector<2xindex> to vector<2xi32>
    %sides = vector.broadcast %n : i32 to vector<2xi32>
    %place = arith.sitofp %pixel : vector<2xi32> to vector<2xf32>
    %size = arith.sitofp %sides : vector<2xi32> to vector<2xf32>
    %scaled = arith.mulf %span, %place : vector<2xf32>
    %offset = arith.divf %scaled, %size : vector<2xf32>
    %c = arith.addf %offset, %corner : vector<2xf32>
    %cr = vector.extract %c[0] : f32 from vector<2xf32>
    %ci = vector.extract %c[1] : f32 from vector<2xf32>
    %end:3 = scf.while (%step = %i0, %zr = %zero, %zi = %zero) : (i32, f32, f32) -> (i32, f32, f32) {
      %zi2 = arith.mulf %zi, %zi : f32
      %norm = math.fma %zr, %zr, %zi2 : f32
      %inside = arith.cmpf ole, %norm, %four : f32
      %early = arith.cmpi slt, %step, %limit : i32
      %more = arith.andi %early, %inside : i1
      scf.condition(%more) %step, %zr, %zi : i32, f32, f32
    } do {
    ^bb0(%step: i32, %zr: f32, %zi: f32):
      %zi2 = arith.mulf %zi, %zi : f32
      %minus = arith.negf %zi2 : f32
      %real = math.fma %zr, %zr, %minus : f32
      %next_r = arith.addf %real, %cr : f32
      %twice = arith.mulf %two, %zr : f32
      %next_i = math.fma %twice, %zi, %ci : f32
      %next = arith.addi %step, %i1 : i32
      scf.yield %next, %next_r, %next_i : i32, f32, f32
    }
    memref.store %end#0, %steps[%y, %x] : memref<?x?xi32>
    gpu.return
  }
}
