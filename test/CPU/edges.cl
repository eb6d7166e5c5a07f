// Whole groups that are whole tiles need no code for an edge.
// RUN: %avx512-ir %s -o %t.ll
// DEFINE: %{loops} = ,weft-simplify,weft-place-barriers,weft-split,weft-item-loops<plan=x16>
// RUN: %weft-opt -S -passes='%specialize<local=64>%{loops}' %t.ll | FileCheck %s --implicit-check-not=masked
// RUN: %weft-opt -S -passes='%specialize<local=40>%{loops}' %t.ll | FileCheck %s --check-prefixes=CHECK,EDGE

// CHECK: store <16 x i32>
// EDGE: call void @llvm.masked.store
kernel void fill(global int *p) { p[get_global_id(0)] = 1; }
