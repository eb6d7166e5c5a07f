// Each launch of an object reaches a variant that is right for it, from plain IR and from optimized.

// DEFINE: %{run} = cc %S/Inputs/variants.c %t.o -I %root/include %build/lib/libweftrt.a \
// DEFINE:   -lstdc++ -lpthread -lm -o %t && %t | FileCheck %s
// RUN: clang -O2 -cl-std=CL2.0 -fPIC -fpass-plugin=%plugin -c %s -o %t.o && %{run}
// RUN: clang -O2 -cl-std=CL2.0 -emit-llvm -c %s -o - | %weft-opt -passes=weft-cpu \
// RUN:   | llc -relocation-model=pic -filetype=obj -o %t.o && %{run}
// CHECK: 0 of 432 launches were wrong

kernel void spread(global int *out, global const int *in, int step, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    out[i * step] = 5;
    out[i * step] += in[i * step];
  }
}

kernel void mirror(global int *out, global const int *in, int step, int n) {
  local int tile[32];
  int l = get_local_id(0), i = get_global_id(0);
  tile[l] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[get_local_size(0) - 1 - l];
}
