// The listing quotes the source, so it must not see these comments.
// RUN: mkdir -p %t && sed "s,//.*,," %s > %t/cpu.cl
// RUN: weft explain %t/cpu.cl --local 64 --width 8 | FileCheck %s

// CHECK-LABEL: {{^}}kernel accesses, for
kernel void accesses(global int *out, global const int *in, global int *total) {
  int i = get_global_id(0);
  // CHECK: | int a = in[i];
  // CHECK-NEXT: | ^ 4-byte global load: contiguous{{$}}
  int a = in[i];
  // CHECK: ^ 4-byte global load: uniform{{$}}
  int b = in[1000];
  // CHECK: ^ 4-byte global load: strided by 8 bytes{{$}}
  int c = in[2 * i + 2000];
  // CHECK: ^ 4-byte global load: strided by 400 bytes [slow 1]
  int d = in[100 * i + 3000];
  // CHECK: ^ 4-byte global load: gather [slow 2]
  int e = in[a];
  // CHECK: ^ 4-byte global store: scatter [slow 2]
  out[e] = b + c + d;
  // CHECK: ^ 4-byte global atomic: scatter [slow 3]
  atomic_inc(total + a);
  // CHECK: {{^}}[slow 1] {{.*}}cpu.cl:[[#@LINE-7]]
  // CHECK-NEXT: {{^ *}}Neighbouring items are far apart
  // CHECK: {{^}}[slow 2] {{.*}}cpu.cl:[[#@LINE-7]], [[#@LINE-5]]
}

// CHECK-LABEL: {{^}}kernel branches, for
kernel void branches(global int *out, global const int *in, int n) {
  int i = get_global_id(0);
  // CHECK: ^ this guard became a loop bound
  if (i >= n)
    return;
  // CHECK: ^ uniform branch
  if (n > 100)
    out[i + n] = 1;
  // CHECK: ^ divergent branch
  if (in[i] == 7)
    // CHECK: ^ 'printf' runs once for each lane [slow
    printf("%d\n", i);
  // CHECK: ^ divergent loop [slow
  for (int x = in[i]; x > 1; x = x & 1 ? 3 * x + 1 : x / 2)
    out[i] ^= x;
}

// CHECK-LABEL: {{^}}kernel barriers, for
// CHECK-NEXT: 2 regions; 256 bytes of local memory; 404 bytes per item kept
// CHECK: ^ region 0: width 8, loop order x, because the width was forced
kernel void barriers(global int *out, global const int *in) {
  local int tile[64];
  // CHECK: ^ 'l' crosses a barrier: recomputed
  int l = get_local_id(0);
  // CHECK: ^ 'own' crosses a barrier: 4 bytes, per item{{$}}
  int own = in[l];
  // CHECK: ^ 'table' crosses a barrier: 400 bytes, per item [slow
  int table[100];
  table[own] = tile[l] = own;
  // CHECK: ^ region 1: width 8
  barrier(CLK_LOCAL_MEM_FENCE);
  // CHECK: ^ 4-byte private load: gather [slow
  out[l] = own * table[tile[63 - l]];
}

// CHECK-LABEL: {{^}}kernel vectors, for
kernel void vectors(global float4 *out, global const float4 *in) {
  // CHECK: ^ 16-byte global store: contiguous
  // CHECK: ^ 16-byte global load: contiguous
  // CHECK: {{^}}No slow spots.
  out[get_global_id(0)] = in[get_global_id(0)].wzyx;
}

// CHECK-LABEL: {{^}}kernel ordered, for
kernel void ordered(global int *out, global const int *in, int n) {
  int i = get_global_id(0);
  // CHECK: ^ 4-byte global load: strided by a size known at run time [slow
  int a = in[i * n];
  // CHECK: ^ 4-byte global load: permuted{{$}}
  int b = in[i ^ n];
  // CHECK: ^ 4-byte global load: contiguous, if a test at run time agrees{{$}}
  int c = in[i < n ? i + 1 : i];
  // CHECK: ^ 4-byte global load: piecewise{{$}}
  int d = in[i / 4 * n + i % 4];
  out[i] = a + b + c + d;
}
