// A matrix product that upstream's passes map to a gpu.launch. `run` in this
// folder shows the commands.

func.func @product(%a: memref<96x200xf32>, %b: memref<200x80xf32>, %c: memref<96x80xf32>) {
  linalg.matmul ins(%a, %b : memref<96x200xf32>, memref<200x80xf32>) outs(%c : memref<96x80xf32>)
  return
}

func.func @main() {
  %a = memref.alloc() : memref<96x200xf32>
  %b = memref.alloc() : memref<200x80xf32>
  %c = memref.alloc() : memref<96x80xf32>
  %zero = arith.constant 0.0 : f32
  affine.for %k = 0 to 200 {
    affine.for %i = 0 to 96 {
      %x = func.call @small_number(%i, %k) : (index, index) -> f32
      affine.store %x, %a[%i, %k] : memref<96x200xf32>
    }
    affine.for %j = 0 to 80 {
      %x = func.call @small_number(%k, %j) : (index, index) -> f32
      affine.store %x, %b[%k, %j] : memref<200x80xf32>
    }
  }
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 80 {
      affine.store %zero, %c[%i, %j] : memref<96x80xf32>
    }
  }
  // Optional on the CPU, but it lets Weft see that the three do not overlap.
  %any_a = memref.cast %a : memref<96x200xf32> to memref<*xf32>
  %any_b = memref.cast %b : memref<200x80xf32> to memref<*xf32>
  %any_c = memref.cast %c : memref<96x80xf32> to memref<*xf32>
  gpu.host_register %any_a : memref<*xf32>
  gpu.host_register %any_b : memref<*xf32>
  gpu.host_register %any_c : memref<*xf32>

  call @product(%a, %b, %c) : (memref<96x200xf32>, memref<200x80xf32>, memref<96x80xf32>) -> ()

  // The host repeats every sum. They are small integers, and so exact.
  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 80 {
      %expected = affine.for %k = 0 to 200 iter_args(%sum = %zero) -> f32 {
        %x = affine.load %a[%i, %k] : memref<96x200xf32>
        %y = affine.load %b[%k, %j] : memref<200x80xf32>
        %next = math.fma %x, %y, %sum : f32
        affine.yield %next : f32
      }
      %found = affine.load %c[%i, %j] : memref<96x80xf32>
      %same = arith.cmpf oeq, %found, %expected : f32
      cf.assert %same, "the product is wrong"
    }
  }
  vector.print str "All 7680 elements match the host's.\n"
  return
}

func.func @small_number(%row: index, %column: index) -> f32 {
  %index = affine.apply affine_map<(i, j) -> ((i * 7 + j * 3) mod 11 - 5)>(%row, %column)
  %int = arith.index_cast %index : index to i32
  %real = arith.sitofp %int : i32 to f32
  return %real : f32
}
