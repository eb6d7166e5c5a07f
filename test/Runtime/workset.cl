// A compiled kernel reads its workset's data, and zeros in a plain launch.

// RUN: rm -rf %t && mkdir %t
// RUN: weft compile %s -o %t/k.o --header %t/k.h
// RUN: clang++ -I %root/include -I %t %S/Inputs/workset.cpp %t/k.o \
// RUN:   %build/lib/libweftrt.a -o %t/host
// RUN: %t/host | FileCheck %s
// CHECK: 0 1 2 3 4 5 6 7
// CHECK: 4321 4322 2 3 4 5 15 16

kernel void stamp(global uint *out) {
  const global uint *data = weft_workset_data();
  out[get_global_id(0)] = get_global_id(0) + data[0] + data[1] + data[2] + data[3];
}
