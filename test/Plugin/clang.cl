// Clang with the plugin gives an object that a C program links with the runtime
// and nothing of LLVM.

// DEFINE: %{compile} = clang -fpass-plugin=%plugin -c %s -o %t.o
// DEFINE: %{run} = cc %S/Inputs/host.c %t.o -I %root/include %build/lib/libweftrt.a \
// DEFINE:   -lstdc++ -lpthread -lm -o %t && %t

// RUN: %{compile} -O0 && %{run} | FileCheck %s
// RUN: %{compile} -O2 && %{run} | FileCheck %s
// RUN: %{compile} -O3 -march=native -mllvm -weft-width=4 && %{run} | FileCheck %s
// CHECK: 4 3 2 1 0 9 8 7 6 5

// RUN: %{compile} -O2 -mllvm -weft-local-size=8 && %{run} | FileCheck %s --check-prefix=SIZE
// SIZE: requires a local size of 8x1x1, not 5x1x1

// RUN: not %{compile} -mllvm -weft-width=5 2>&1 | FileCheck %s --check-prefix=WIDTH
// WIDTH: error: weft: invalid 'width=5'

kernel void reverse(global int *data, local int *tile) {
  size_t l = get_local_id(0);
  tile[l] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - l];
}
