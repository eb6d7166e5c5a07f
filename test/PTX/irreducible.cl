// NVIDIA's assembler miscompiles a loop with two entries, so none may reach it.
// RUN: %to-ir %s -o %t.ll
// RUN: %weft-opt -passes='weft-ptx,print<cycles>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %weft-opt -passes='weft-ptx<O0>,print<cycles>' -disable-output %t.ll 2>&1 | FileCheck %s

// CHECK-NOT: entries({{[^)]* }}
// CHECK: entries(cycle)
// CHECK-NOT: entries({{[^)]* }}
kernel void k(global uint *p, uint n) {
  uint g = get_global_id(0), x = 1;
  if (p[g] & 1)
    goto middle;
top:
  x += p[x];
middle:
  p[g] = x;
  if (--n)
    goto top;
}
