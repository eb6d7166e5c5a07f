// Unoptimized code keeps a variable's debug information in the entry, also if
// the variable crosses a barrier.

// RUN: %avx512-ir -g -O0 %s | %weft-opt -S -passes='weft-cpu<O0>' | FileCheck %s
// CHECK: define {{.*}} @keep.entry(
// CHECK: #dbg_declare({{.*}}
// CHECK-DAG: !DILocalVariable(name: "mine"
// CHECK-DAG: !DILocalVariable(name: "{{.*}}global_id{{.*}}"

kernel void keep(global int *p) {
  int mine = p[get_global_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  p[get_global_id(0)] = mine + 1;
}
