// PTX alone tests what it was promised, and nothing else.
// RUN: %to-ir %s -o %t.ll
// RUN: %weft-opt -passes='weft-ptx<local=64>' -S %t.ll | FileCheck %s --check-prefixes=LOCAL,FAILS
// RUN: %weft-opt -passes='weft-ptx<facts=disjoint-buffers+aligned-buffers>' -S %t.ll | FileCheck %s --check-prefixes=BUFFERS,FAILS
// RUN: %ptx %s | FileCheck %s --check-prefix=FREE
// RUN: %ptx %s %usual --local 64 > %t.ptx && FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 %t.ptx -o %t.cubin %}

// LOCAL: [[AT:%[0-9]+]] = getelementptr inbounds i8, ptr %geometry, i64 56
// LOCAL: [[SIZE:%[0-9]+]] = load i64, ptr [[AT]]
// LOCAL: icmp eq i64 [[SIZE]], 64

// The two buffers that are only read may be one.
// BUFFERS: ptrtoint ptr addrspace(1) %sum
// BUFFERS-NEXT: and i64 {{.*}}, 15
// BUFFERS: icmp ne ptr addrspace(1) %a, %sum
// BUFFERS: icmp ne ptr addrspace(1) %b, %sum
// BUFFERS-NOT: icmp ne ptr

// FAILS-NOT: store
// FAILS: call void @__assertfail(
// FREE-NOT: __assertfail
// PTX: call{{.*}} __assertfail,
kernel void add(global int *sum, global const int *a, global const int *b) {
  sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
