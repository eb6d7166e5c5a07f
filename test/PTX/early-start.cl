// RUN: %to-ir %s > %t.ll
// RUN: %weft-opt %t.ll -passes='weft-ptx<arch=sm_90;early;unguarded;facts=disjoint-buffers>' \
// RUN:   | llc -mcpu=sm_90 | FileCheck %s
// RUN: not %weft-opt %t.ll -passes='weft-ptx<arch=sm_80;early>' -S 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OLD
// OLD: only an entry for sm_90 or later can start early

// CHECK-NOT: ld.global
// CHECK: griddepcontrol.wait
// CHECK-NOT: ld.global
// CHECK: bra
// CHECK: ld.global.nc
kernel void copy(global int *to, global const int *from) { *to = *from; }
