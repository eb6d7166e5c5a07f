// A step of many cache lines prefetches the lines that its thread will need.

// DEFINE: %{pass} =
// DEFINE: %{build} = clang -cl-std=CL2.0 -O1 -Xclang -disable-llvm-passes -S -emit-llvm -o - %s \
// DEFINE:   | %weft-opt -S -passes='weft-cpu<local=64;facts=usual;width=16%{pass}>' \
// DEFINE:   | sed 's/@llvm.prefetch.p0/@note_prefetch/; /^declare.*note_prefetch/s/ immarg//g; /^declare.*note_prefetch/s/ #[0-9]*$//' > %t.ll \
// DEFINE:   && clang -w -I%root/include %t.ll %S/Inputs/prefetches.c -o %t

// RUN: %{build} && %t | FileCheck %s
// REDEFINE: %{pass} = ;pieces=500
// RUN: %{build} && %t | FileCheck %s
// RUN: grep -q entry.piece1 %t.ll

// Groups 0, 3, 6 and so on, as if three threads took turns:
// CHECK: every 3: reads 3.0 groups ahead, writes 3.0 groups ahead, right
// A thread that has all groups looks two steps ahead:
// CHECK: every 1: reads 0.5 groups ahead, writes 0.5 groups ahead, right
// CHECK: every 2: reads 2.0 groups ahead, writes 2.0 groups ahead, right

#define EACH 15

kernel void test(global int *out, global const int *in) {
  size_t first = get_global_id(0) * EACH;
  int own[EACH];
#pragma unroll
  for (int i = 0; i < EACH; i++)
    own[i] = in[first + i];
  barrier(CLK_GLOBAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < EACH; i++)
    out[first + i] = own[EACH - 1 - i] * (i + 1);
}
