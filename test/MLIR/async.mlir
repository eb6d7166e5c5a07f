// RUN: %gpu-to-cpu %s | env WEFT_THREADS=2 %run | FileCheck %s --match-full-lines

!word = memref<1xi32>

// Waits until `flag` is set, and copies it to `out`.
func.func @await(%ready: !gpu.async.token, %flag: !word, %out: !word) -> !gpu.async.token {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %done = gpu.launch async [%ready] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %value = scf.while : () -> i32 {
      %seen = memref.atomic_rmw addi %zero, %flag[%c0] : (i32, !word) -> i32
      %unset = arith.cmpi eq, %seen, %zero : i32
      scf.condition(%unset) %seen : i32
    } do {
    ^again(%seen: i32):
      scf.yield
    }
    memref.store %value, %out[%c0] : !word
    gpu.terminator
  }
  return %done : !gpu.async.token
}

func.func @increment(%ready: !gpu.async.token, %word: !word) -> !gpu.async.token {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %done = gpu.launch async [%ready] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %old = memref.atomic_rmw addi %one, %word[%c0] : (i32, !word) -> i32
    gpu.terminator
  }
  return %done : !gpu.async.token
}

func.func @zero() -> !word {
  %zero = arith.constant 0 : i32
  %word = gpu.alloc host_shared () : !word
  gpu.memset %word, %zero : !word, i32
  return %word : !word
}

func.func @show(%word: !word) {
  %c0 = arith.constant 0 : index
  %value = memref.load %word[%c0] : !word
  vector.print %value : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = gpu.wait async

  // Two launches that share a dependency do not wait for each other.
  %flag = call @zero() : () -> !word
  %out = call @zero() : () -> !word
  %heard = call @await(%start, %flag, %out) : (!gpu.async.token, !word, !word) -> !gpu.async.token
  %sent = call @increment(%start, %flag) : (!gpu.async.token, !word) -> !gpu.async.token
  gpu.wait [%heard, %sent]
  // CHECK: 1
  call @show(%out) : (!word) -> ()

  // A copy and many launches queue up behind one that only the host lets go.
  %gate = call @zero() : () -> !word
  %copy = call @zero() : () -> !word
  %opened = call @await(%start, %gate, %out) : (!gpu.async.token, !word, !word) -> !gpu.async.token
  %copied = gpu.memcpy async [%opened] %copy, %out : !word, !word
  %c100 = arith.constant 100 : index
  %queued = scf.for %i = %c0 to %c100 step %c1 iter_args(%ready = %copied) -> !gpu.async.token {
    %next = func.call @increment(%ready, %copy) : (!gpu.async.token, !word) -> !gpu.async.token
    scf.yield %next : !gpu.async.token
  }
  // CHECK-NEXT: 0
  call @show(%copy) : (!word) -> ()
  %seven = arith.constant 7 : i32
  %old = memref.atomic_rmw addi %seven, %gate[%c0] : (i32, !word) -> i32

  // More launches than may be unfinished at once, and a copy that the host does.
  %c5000 = arith.constant 5000 : index
  %counted = scf.for %i = %c0 to %c5000 step %c1 iter_args(%ready = %queued) -> !gpu.async.token {
    %next = func.call @increment(%ready, %copy) : (!gpu.async.token, !word) -> !gpu.async.token
    scf.yield %next : !gpu.async.token
  }
  %strided = memref.cast %copy : !word to memref<1xi32, strided<[?]>>
  %fetched = gpu.memcpy async [%counted] %out, %strided : !word, memref<1xi32, strided<[?]>>
  gpu.wait [%fetched]
  // A token may be waited for again.
  gpu.wait [%fetched, %heard]
  // CHECK-NEXT: 5107
  call @show(%out) : (!word) -> ()
  return
}
