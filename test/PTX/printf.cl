// Without Weft's runtime the driver prints, which takes 32 arguments and no %F.
// RUN: %to-ir %s | %weft-opt -passes='weft-ptx<arch=sm_90>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %if ptxas %{ llc -mcpu=sm_90 %t.ll -o %t.ptx && ptxas -arch=sm_90 %t.ptx -o %t.cubin %}

// CHECK-DAG: @weft_print_buffer = {{.*}}externally_initialized
// CHECK-DAG: c"{{(%d,){15}%d (%d,){15}%d}} \00"
// CHECK-DAG: c"%d%% \00"
// CHECK-DAG: c"%8.2f\00"
// CHECK-DAG: c"%8.2E\00"
// CHECK-DAG: c" F\00"

// CHECK-LABEL: @many(
// CHECK: call {{.*}}@weft_print(
// CHECK-COUNT-2: call {{.*}}@vprintf(
kernel void many(int16 v) { printf("%v16hld %v16hld %d%% ", v, v, 1); }

// CHECK-LABEL: @capitals(
// CHECK: call {{.*}}@weft_print(
// CHECK-COUNT-2: call {{.*}}@vprintf(
kernel void capitals(float x) { printf("%8.2F F", x); }
