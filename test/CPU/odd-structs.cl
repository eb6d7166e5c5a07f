// Structs of an odd number of words come apart and go together by blends.

// DEFINE: %{n} =
// DEFINE: %{run} = weft run %s -DN=%{n} --global 200 --local 200 out=zeros:3000 in=iota:3000 --save out=%t.npy
// DEFINE: %{check} = %python -c "import numpy as np; n = %{n}; \
// DEFINE:   expected = np.arange(200 * n).reshape(200, n)[:, ::-1] * np.arange(1, n + 1); \
// DEFINE:   np.testing.assert_array_equal(np.load('%t.npy')[:200 * n], expected.ravel())"
// DEFINE: %{all} = %{run} --plan x4 && %{check} && %{run} --plan x8 && %{check} && %{run} --plan x16 && %{check}
// REDEFINE: %{n} = 3
// RUN: %{all}
// REDEFINE: %{n} = 5
// RUN: %{all}
// REDEFINE: %{n} = 7
// RUN: %{all}
// REDEFINE: %{n} = 11
// RUN: %{all}
// REDEFINE: %{n} = 15
// RUN: %{all}

// A step of so many lines prefetches those of a later one.
// RUN: weft compile %s -DN=15 --local 64 --triple x86_64-linux-gnu --cpu x86-64-v4 --plan x16 --emit ir -o - | FileCheck %s
// RUN: weft compile %s -DN=3 --local 64 --triple x86_64-linux-gnu --cpu x86-64-v4 --plan x16 --emit ir -o - | not grep prefetch
// CHECK-DAG: call void @llvm.prefetch.p0(ptr {{.*}}, i32 0,
// CHECK-DAG: call void @llvm.prefetch.p0(ptr {{.*}}, i32 1,

kernel void reverse(global int *restrict out, global const int *restrict in) {
  size_t first = get_global_id(0) * N;
  int own[N];
#pragma unroll
  for (int i = 0; i < N; i++)
    own[i] = in[first + i];
#pragma unroll
  for (int i = 0; i < N; i++)
    out[first + i] = own[N - 1 - i] * (i + 1);
}
