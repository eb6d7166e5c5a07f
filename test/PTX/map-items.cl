// A kernel with free items is mapped thread by thread.
// RUN: %to-ir %s > %t.ll
// DEFINE: %{mapping} =
// DEFINE: %{map} = %weft-opt -S %t.ll -passes='weft-normalize,weft-map<%{mapping};global=1n;facts=whole-groups+zero-offset+small-ids+whole-range>,instcombine'
// REDEFINE: %{mapping} = mapping=direct
// RUN: %{map} | FileCheck %s --check-prefixes=CHECK,DIRECT
// REDEFINE: %{mapping} = mapping=grid-stride
// RUN: %{map} | FileCheck %s --check-prefixes=CHECK,STRIDE
// REDEFINE: %{mapping} = mapping=chunked
// RUN: %{map} | FileCheck %s --check-prefixes=CHECK,CHUNKED
// REDEFINE: %{mapping} = mapping=hybrid;chunk=2
// RUN: %{map} | FileCheck %s --check-prefixes=CHECK,HYBRID

// CHECK: define {{.*}} @clear({{.*}} %out, {{.*}} byval{{.*}} %geometry, {{.*}} byval{{.*}} %groups)

// DIRECT-NOT: phi
// DIRECT: icmp ult i32 %worker, %global_size
// DIRECT: "weft-launch"="entry=clear mapping=direct units=items tile=1x1x1

// STRIDE-DAG: %tile = phi i32 [ %worker,
// STRIDE-DAG: add nuw i32 %tile, %workers
// STRIDE: "weft-launch"="entry=clear mapping=grid-stride units=items tile=1x1x1

// CHUNKED-DAG: [[SHARE:%[0-9]+]] = udiv i32 %{{.*}}, %workers
// CHUNKED-DAG: mul nuw i32 [[SHARE]], %worker
// CHUNKED-DAG: add nuw i32 %tile, 1
// CHUNKED: "weft-launch"="entry=clear mapping=chunked

// HYBRID-DAG: shl {{.*}}i32 %tile{{.*}}, 1
// HYBRID-DAG: add nuw i32 %tile{{.*}}, %workers
// HYBRID: "weft-launch"="entry=clear mapping=hybrid units=items tile=2x1x1
kernel void clear(global int *out) { out[get_global_id(0)] = 0; }
