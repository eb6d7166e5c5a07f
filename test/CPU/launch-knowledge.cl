// RUN: %avx512-ir %s -o %t.ll
// DEFINE: %{knowing} =
// DEFINE: %{specialize} = %weft-opt -S %t.ll -passes='weft-normalize,weft-specialize<%{knowing}>,weft-simplify'

// Facts go by name or by their bits, and are printed by name.
// REDEFINE: %{knowing} = facts=small-ids+whole-groups;local=8x2
// RUN: %{specialize} | FileCheck %s --check-prefix=NAMED
// REDEFINE: %{knowing} = facts=5;local=8x2
// RUN: %{specialize} | FileCheck %s --check-prefix=NAMED
// NAMED: "weft-assumed"="facts=whole-groups+small-ids;local=8x2x1"

// The bit for a narrow range is a hint.
// REDEFINE: %{knowing} = facts=34;items=1
// RUN: %{specialize} | FileCheck %s --check-prefix=HINTS
// HINTS: "weft-assumed"="facts=zero-offset;items=1;share=1x256x16"

// Both targets make the same constants of arguments and sizes.
// REDEFINE: %{knowing} = facts=whole-groups;local=8;global=4096;arg1=77;arg2=16n
// RUN: %{specialize} | FileCheck %s --check-prefix=VALUES
// RUN: clang -target spir64 -O1 -S -emit-llvm %s -o - \
// RUN:   | %weft-opt -S -passes='weft-normalize,weft-assume-launch<%{knowing}>,instcombine' \
// RUN:   | FileCheck %s --check-prefix=VALUES
// VALUES-DAG: store i64 77,
// VALUES-DAG: store i64 4096,
// VALUES-DAG: store i64 512,
// VALUES-DAG: store i64 1000,

kernel void values(global long *out, int exact, int aligned) {
  out[0] = exact;
  out[1] = get_global_size(0);
  out[2] = get_num_groups(0);
  out[3] = 1000 + (aligned & 15);
}
