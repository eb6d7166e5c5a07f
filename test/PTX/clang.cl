// RUN: clang --target=nvptx64-nvidia-cuda -march=sm_80 -nocudalib -O2 -S -o - %s \
// RUN:   -Xclang -load -Xclang %plugin -fpass-plugin=%plugin -mllvm -weft-mapping=chunked | FileCheck %s
// RUN: clang --target=nvptx64-unknown-nvidiacl -march=sm_80 -nocudalib -O0 -S -o - %s \
// RUN:   -Xclang -load -Xclang %plugin -fpass-plugin=%plugin -mllvm -weft-mapping=chunked | FileCheck %s

// CHECK: .target sm_80
// CHECK: weft-launch-1 entry=scale mapping=chunked
// CHECK-NOT: .extern .func
// CHECK: .entry scale(
// CHECK: %nctaid.x
kernel void scale(global float *data) { data[get_global_id(0)] *= exp(data[0]); }
