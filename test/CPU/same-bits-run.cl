// Under fast-math, scalar code, lanes and an item's own vectors agree to the
// bit, and with numpy to the accuracy that OpenCL asks for.

// DEFINE: %{run} = weft run %s -cl-fast-relaxed-math -cl-mad-enable --global 1000 --local 50 out=zeros:1000 a=random:1000 scale=3 --save a=%t.a.npy
// RUN: %{run} --plan x1 --save out=%t.scalar.npy
// RUN: %{run} --plan x8.v2 --save out=%t.lanes.npy
// RUN: %{run} --plan own --save out=%t.own.npy
// RUN: cmp %t.scalar.npy %t.lanes.npy
// RUN: cmp %t.scalar.npy %t.own.npy
// RUN: %python -c "import numpy as np; a = np.load('%t.a.npy').astype(float).reshape(-1, 4); \
// RUN:   expected = a / np.sqrt(3 * a + 1) + (a[:, ::-1] + a + 1) / 3 / (a + 2); \
// RUN:   np.testing.assert_allclose(np.load('%t.lanes.npy').reshape(-1, 4), expected, 1e-6)"

#pragma clang fp contract(fast)
kernel void k(global float4 *out, global const float4 *a, float scale) {
  float4 x = a[get_global_id(0)], product = x * scale;
  out[get_global_id(0)] = x * rsqrt(product + 1) + (x.wzyx + x + 1) / scale / (x + 2);
}
