// RUN: %gpu-to-cpu %s | %run | FileCheck %s

func.func private @printMemrefI32(memref<*xi32>)
memref.global @numbers : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @show(%data: memref<4xi32>) {
  %unranked = memref.cast %data : memref<4xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  return
}

func.func @add(%ready: !gpu.async.token, %to: memref<4xi32>, %from: memref<4xi32>) -> !gpu.async.token {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %done = gpu.launch async [%ready] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %a = memref.load %to[%tx] : memref<4xi32>
    %b = memref.load %from[%tx] : memref<4xi32>
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %to[%tx] : memref<4xi32>
    gpu.terminator
  }
  return %done : !gpu.async.token
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %i10 = arith.constant 10 : i32
  gpu.set_default_device %i0
  %numbers = memref.get_global @numbers : memref<4xi32>
  %host = memref.alloc() : memref<4xi32>

  // Without tokens.
  %a = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a, %numbers : memref<4xi32>, memref<4xi32>
  gpu.memcpy %host, %a : memref<4xi32>, memref<4xi32>
  // CHECK: [1, 2, 3, 4]
  call @show(%host) : (memref<4xi32>) -> ()

  // With tokens that fork, join, and pass through a loop and a call.
  %start = gpu.wait async
  %b, %allocated = gpu.alloc async [%start] () : memref<4xi32>
  %filled = gpu.memset async [%allocated] %b, %i10 : memref<4xi32>, i32
  %doubled = call @add(%start, %a, %a) : (!gpu.async.token, memref<4xi32>, memref<4xi32>) -> !gpu.async.token
  %both = gpu.wait async [%filled, %doubled]
  %added = scf.for %i = %c0 to %c3 step %c1 iter_args(%ready = %both) -> !gpu.async.token {
    %next = func.call @add(%ready, %b, %a) : (!gpu.async.token, memref<4xi32>, memref<4xi32>) -> !gpu.async.token
    scf.yield %next : !gpu.async.token
  }
  %copied = gpu.memcpy async [%added, %filled] %host, %b : memref<4xi32>, memref<4xi32>
  %freed = gpu.dealloc async [%copied] %b : memref<4xi32>
  gpu.wait [%freed]
  // CHECK: [16, 22, 28, 34]
  call @show(%host) : (memref<4xi32>) -> ()

  // Memory that the host and kernels share.
  %shared = gpu.alloc host_shared () : memref<4xi32>
  memref.copy %numbers, %shared : memref<4xi32> to memref<4xi32>
  %registered = memref.cast %host : memref<4xi32> to memref<*xi32>
  gpu.host_register %registered : memref<*xi32>
  %again = gpu.wait async
  %last = call @add(%again, %host, %shared) : (!gpu.async.token, memref<4xi32>, memref<4xi32>) -> !gpu.async.token
  gpu.wait [%last]
  gpu.host_unregister %registered : memref<*xi32>
  // CHECK: [17, 24, 31, 38]
  call @show(%host) : (memref<4xi32>) -> ()
  gpu.dealloc %a : memref<4xi32>
  gpu.dealloc %shared : memref<4xi32>
  return
}
