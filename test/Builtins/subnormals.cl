// REQUIRES: x86_64
// RUN: weft run %s --global 1 x=iota:1 --print x | FileCheck %s --check-prefix KEPT
// RUN: weft run %s --global 1 x=iota:1 --print x -cl-denorms-are-zero \
// RUN:   | FileCheck %s --check-prefix FLUSHED

// KEPT:    x: 64{{$}}
// FLUSHED: x: 0{{$}}
kernel void halve(global int *x) { *x = as_int(as_float(*x + 128) / 2); }
