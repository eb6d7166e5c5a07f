// LLVM 22 on its own miscompiles both of these.
// RUN: %ptx %s %usual | FileCheck %s

// The padding after `factors` is there.
// CHECK: rules[64] = {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 4, 0,
// CHECK-LABEL: .entry two_strides(
// CHECK-COUNT-4: ld.global.nc.b32
constant struct {
  uint3 factors;
  uint bias;
} rules[2] = {{(uint3)(1, 2, 3), 4}, {(uint3)(5, 6, 7), 8}};

kernel void two_strides(global uint4 *out, global const uint *in) {
  uint g = get_global_id(0);
  out[g] = (uint4)(in[g], vload3(g, in)) * rules[g % 2].factors.z;
}
