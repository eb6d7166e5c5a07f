// RUN: %clang-cl spir64 -O0 -cl-kernel-arg-info %s | %weft-opt -passes=weft-import-kernels -S | FileCheck %s
// RUN: %clang-cl x86_64-linux-gnu -O2 -fno-discard-value-names %s | %weft-opt -passes=weft-import-kernels -S | FileCheck %s
// RUN: %clang-cl nvptx64-unknown-nvidiacl -O2 -g %s | %weft-opt -passes=weft-import-kernels -S | FileCheck %s

// CHECK-DAG: @typed.tile = external {{.*}}global [8 x float]{{.*}} [[LOCAL:#[0-9]+]]
// CHECK-DAG: @total = {{(dso_local )?(local_unnamed_addr )?(addrspace\(1\) )?}}global i32 0
global int total;

typedef ushort2 pair;
typedef struct {
  int first, second;
} range;

// CHECK: define {{(dso_local )?}}void @typed(
// CHECK-SAME: "weft-components"="4" "weft-flags"="2" "weft-kind"="global" "weft-name"="out" "weft-scalar"="10" "weft-type"="float4*"
// CHECK-SAME: "weft-flags"="1" "weft-kind"="constant" "weft-name"="table" "weft-scalar"="2" "weft-type"="uchar*"
// CHECK-SAME: "weft-flags"="4" "weft-kind"="local" "weft-name"="scratch" "weft-scalar"="7" "weft-type"="long*"
// CHECK-SAME: "weft-components"="2" "weft-kind"="value" "weft-name"="p" "weft-scalar"="4" "weft-type"="pair"
// CHECK-SAME: "weft-kind"="value" "weft-name"="r" "weft-type"="range"
__attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(uint4))) kernel void
typed(global float4 *restrict out, constant uchar *table, volatile local long *scratch, pair p, range r) {
  local float tile[8];
  tile[p.x] = table[r.first] + *scratch;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[total++] = tile[p.y];
}

// CHECK-NOT: @unused
int unused(void) { return 1; }

// CHECK-DAG: attributes [[LOCAL]] = { "weft-local" }
// CHECK-DAG: "weft-attributes"="reqd_work_group_size(8,2,1) vec_type_hint(uint4)" "weft-kernel"="typed" "weft-local-size"="8,2,1"
