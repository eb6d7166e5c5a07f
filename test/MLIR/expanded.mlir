// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// Operations for which upstream has no conversion, in a kernel and on the host.

func.func private @printMemrefF64(memref<*xf64>)

func.func @show(%data: memref<4xf64>) {
  %unranked = memref.cast %data : memref<4xf64> to memref<*xf64>
  call @printMemrefF64(%unranked) : (memref<*xf64>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1.0 : f64
  %two = arith.constant 2.0 : f64
  %data = gpu.alloc() : memref<4xf64>
  %set = gpu.memset async %data, %two : memref<4xf64>, f64
  gpu.wait [%set]

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %t = arith.index_cast %tx : index to i32
    %i2 = arith.constant 2 : i32
    %i5 = arith.constant 5 : i32
    %minus3 = arith.constant -3 : i32
    %base = arith.subi %t, %i2 : i32
    %up = math.ipowi %base, %i5 : i32
    %twice = arith.addi %t, %t : i32
    %odd = arith.addi %twice, %minus3 : i32
    %down = math.ipowi %odd, %minus3 : i32
    %x = arith.sitofp %t : i32 to f64
    %clamped = math.clampf %x to [%one, %two] : f64
    gpu.printf "%d %d %.0f\n", %up, %down, %clamped : i32, i32, f64
    // CHECK:      -32 0 1
    // CHECK-NEXT: -1 -1 1
    // CHECK-NEXT: 0 1 2
    // CHECK-NEXT: 1 0 2

    memref.atomic_rmw mulf %clamped, %data[%c0] : (f64, memref<4xf64>) -> f64
    memref.generic_atomic_rmw %data[%c1] : memref<4xf64> {
    ^bb0(%old: f64):
      %new = arith.subf %old, %x : f64
      memref.atomic_yield %new : f64
    }
    gpu.terminator
  }
  call @show(%data) : (memref<4xf64>) -> ()
  // CHECK: [8, -4, 2, 2]

  %odds = memref.subview %data[1][2][2] : memref<4xf64> to memref<2xf64, strided<[2], offset: 1>>
  %evens = memref.subview %data[0][2][2] : memref<4xf64> to memref<2xf64, strided<[2]>>
  %pair = gpu.alloc() : memref<2xf64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.copy %evens, %pair : memref<2xf64, strided<[2]>> to memref<2xf64>
    gpu.terminator
  }
  gpu.memcpy %odds, %pair : memref<2xf64, strided<[2], offset: 1>>, memref<2xf64>
  call @show(%data) : (memref<4xf64>) -> ()
  // CHECK: [8, 8, 2, 2]

  %last = memref.load %data[%c3] : memref<4xf64>
  %erf = math.erf %last : f64
  vector.print %erf : f64
  // CHECK: 0.995322
  return
}
