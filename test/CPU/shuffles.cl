// A mask that all items share still gives one instruction for each shuffle.
// RUN: weft compile %s --local 64 --triple x86_64-linux-gnu --cpu x86-64-v3 -S -o - \
// RUN:   | FileCheck %s --implicit-check-not=vpinsrb

// CHECK: vpshufb
kernel void swizzle(global uchar16 *p, global const uchar16 *mask) {
  p[get_global_id(0)] = shuffle(p[get_global_id(0)], *mask);
}
