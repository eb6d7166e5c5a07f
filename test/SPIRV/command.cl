// Each subcommand takes SPIR-V, which is vectorized as its source is.

// RUN: %to-spirv -O2 %s -o %t.spv
// RUN: weft explain %t.spv --cpu x86-64-v3 --triple x86_64-linux-gnu | FileCheck %s --check-prefix EXPLAIN
// EXPLAIN: reverse
// EXPLAIN-COUNT-4: {{load|store}}: contiguous

// RUN: weft compile %t.spv -o %t.o --header %t.h
// RUN: llvm-nm %t.o | FileCheck %s --check-prefix OBJECT
// OBJECT: weft_kernel_reverse

// RUN: weft compile - --target ptx -o - <%t.spv | FileCheck %s --check-prefix PTX
// PTX: .entry
// PTX: barrier.sync

// RUN: weft run %t.spv --global 4 --local 4 data=iota:4 n=3 --print data \
// RUN:   | FileCheck %s --check-prefix RUNS
// RUNS: item 0 of text has 1.5
// RUNS: data: 1.5 1 0.5 3

// An integer may have either sign, and a buffer may be given another type.
// RUN: weft run %t.spv --global 1 data=iota:2:uint n=4000000000 --print data \
// RUN:   | FileCheck %s --check-prefix TYPED
// TYPED: data: 0 1

kernel void reverse(global float *data, uint n) {
  local float tile[64];
  int l = get_local_id(0), i = get_global_id(0);
  tile[l] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n)
    data[i] = tile[get_local_size(0) - 1 - l] / 2;
  if (i == 0 && n == 3)
    printf("item %d of %s has %g\n", i, "text", data[0]);
}
