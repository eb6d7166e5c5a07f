// The PTX has a version that knows its target, and no later one than it must.
// RUN: weft compile %s --target ptx --arch sm_89 -o - | FileCheck %s -DVERSION=7.8 -DARCH=sm_89
// RUN: weft compile %s --target ptx --arch sm_88 -o - | FileCheck %s -DVERSION=9.0 -DARCH=sm_88
// RUN: weft compile %s --target ptx --arch sm_100 -o - | FileCheck %s -DVERSION=8.6 -DARCH=sm_100
// CHECK: .version [[VERSION]]
// CHECK-NEXT: .target [[ARCH]]
kernel void k(global int *p) { *p = 1; }
