// RUN: %gpu-to-cpu %s | %run | FileCheck %s

// Prints the least and the greatest result of any item, which must agree.
func.func @reduce(%width: index, %height: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %out = memref.alloc(%height, %width) : memref<?x?xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %width, %sy = %height, %sz = %c1) {
    %x = arith.index_cast %tx : index to i64
    %one = arith.constant 1 : i16
    %narrow = gpu.all_reduce add %one {} : (i16) -> i16
    %items = arith.extsi %narrow : i16 to i64
    // Each round needs the one before it.
    %total = scf.for %round = %c0 to %c3 step %c1 iter_args(%sum = %items) -> i64 {
      %term = arith.addi %sum, %x : i64
      %next = gpu.all_reduce %term uniform {
      ^bb(%a: i64, %b: i64):
        %c = arith.addi %a, %b : i64
        gpu.yield %c : i64
      } : (i64) -> i64
      scf.yield %next : i64
    }
    memref.store %total, %out[%ty, %tx] : memref<?x?xi64>
    gpu.terminator
  }
  %count = arith.muli %width, %height : index
  %flat = memref.collapse_shape %out [[0, 1]] : memref<?x?xi64> into memref<?xi64>
  %first = memref.load %flat[%c0] : memref<?xi64>
  %least, %greatest = scf.for %i = %c1 to %count step %c1
      iter_args(%low = %first, %high = %first) -> (i64, i64) {
    %value = memref.load %flat[%i] : memref<?xi64>
    %lower = arith.minsi %low, %value : i64
    %higher = arith.maxsi %high, %value : i64
    scf.yield %lower, %higher : i64, i64
  }
  %range = vector.from_elements %least, %greatest : vector<2xi64>
  vector.print %range : vector<2xi64>
  return
}

// With n items whose x ids sum to s, the total is n^4 + s (n^2 + n + 1).
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %c13 = arith.constant 13 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  %c33 = arith.constant 33 : index
  %c100 = arith.constant 100 : index
  // CHECK: ( 1, 1 )
  call @reduce(%c1, %c1) : (index, index) -> ()
  // CHECK: ( 42835, 42835 )
  call @reduce(%c13, %c1) : (index, index) -> ()
  // CHECK: ( 1572848, 1572848 )
  call @reduce(%c32, %c1) : (index, index) -> ()
  // CHECK: ( 23645424, 23645424 )
  call @reduce(%c33, %c2) : (index, index) -> ()
  // CHECK: ( 149999950, 149999950 )
  call @reduce(%c100, %c1) : (index, index) -> ()
  // CHECK: ( 2371358206, 2371358206 )
  call @reduce(%c31, %c7) : (index, index) -> ()
  // CHECK: ( 1116170894848, 1116170894848 )
  call @reduce(%c32, %c32) : (index, index) -> ()
  return
}
