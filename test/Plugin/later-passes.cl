// Clang's own passes leave alone what Weft has made, and the code generator
// still optimizes it.

// RUN: clang -O2 -march=x86-64-v3 -target x86_64-linux-gnu -fpass-plugin=%plugin -S -emit-llvm \
// RUN:   -Xclang -fdebug-pass-manager %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='Running pass: {{(LoopLoadElimination|GVN|SLPVectorizer)}}Pass'
// RUN: not grep optnone %t.ll
// CHECK: Skipping pass LoopLoadEliminationPass on rotate_row.entry

// The linker must leave it alone too.
// RUN: clang -O2 -flto=thin -target x86_64-linux-gnu -fpass-plugin=%plugin -c %s -o %t.bc
// RUN: opt -passes='thinlto<O2>' -debug-pass-manager -disable-output %t.bc 2>&1 | FileCheck %s

kernel void rotate_row(global float *rows, int n) {
  global float *row = rows + get_global_id(0) * n;
  for (int t = 0; t + 1 < n; t++) {
    ((global uchar *)&row[t])[3] &= 254;
    float first = row[t];
    row[t] = row[t + 1];
    row[t + 1] = first;
  }
}
