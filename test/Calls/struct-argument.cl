// A struct argument that is larger than a thread's stack is read in place.

// RUN: %python -c "import numpy as n; n.save('%t.npy', n.arange(5 << 20, dtype='u4').view('u1'))"
// RUN: weft run %s --global 4 out=zeros:4 table=%t.npy --print out | FileCheck %s
// RUN: rm %t.npy
// CHECK: out: 0 1500000 3000000 4500000{{$}}

typedef struct {
  uint words[5 << 20];
} Table;

kernel void pick(global uint *out, Table table) {
  out[get_global_id(0)] = table.words[get_global_id(0) * 1500000];
}
