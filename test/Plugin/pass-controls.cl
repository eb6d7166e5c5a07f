// Each pass can be printed after, and an optional one left out.

// DEFINE: %{weft} = weft compile %s --cpu x86-64-v3 --triple x86_64-linux-gnu --emit ir -o -
// DEFINE: %{clang} = clang -O2 --target=x86_64-linux-gnu -fpass-plugin=%plugin %s -S -emit-llvm -o -

// RUN: %{weft} | FileCheck %s --check-prefix=WITH
// RUN: %{clang} | FileCheck %s --check-prefix=WITH
// WITH: @llvm.readcyclecounter
// RUN: %{weft} -weft-disable=weft-unroll,mark-reductions | FileCheck %s --check-prefix=WITHOUT
// RUN: %{clang} -mllvm -weft-disable=weft-mark-reductions | FileCheck %s --check-prefix=WITHOUT
// RUN: %avx512-ir %s | %weft-opt -weft-disable=weft-mark-reductions -passes=weft-cpu -S \
// RUN:   | FileCheck %s --check-prefix=WITHOUT
// WITHOUT: define internal void @count.entry
// WITHOUT-NOT: @llvm.readcyclecounter

// RUN: %{weft} -weft-print-after=weft-split 2>&1 >/dev/null | FileCheck %s --check-prefix=SPLIT
// RUN: %{clang} -mllvm -print-after=weft-split 2>&1 >/dev/null | FileCheck %s --check-prefix=SPLIT
// SPLIT: IR Dump After weft-split
// SPLIT: define internal void @count.region0
// SPLIT-NOT: IR Dump

// RUN: %{clang} -ftime-trace=%t.json -ftime-trace-granularity=0 >/dev/null
// RUN: grep -q '"name":"weft-item-loops"' %t.json

// RUN: not %{weft} -weft-disable=weft-split 2>&1 | FileCheck %s --check-prefix=REQUIRED
// RUN: not %{clang} -mllvm -weft-disable=weft-split 2>&1 | FileCheck %s --check-prefix=REQUIRED
// REQUIRED: the pass 'weft-split' is required; these can be left out: weft-promote-scalars,
// RUN: not %{weft} -weft-disable=unrol 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %{weft} -weft-print-after=unrol 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: there is no pass 'unrol'

kernel void count(global int *bins, global const uchar *in) { atomic_inc(&bins[in[get_global_id(0)]]); }
