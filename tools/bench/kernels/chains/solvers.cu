// The kernels of solvers.cl.

#define ID(D) int(blockIdx.D * blockDim.D + threadIdx.D)

__global__ void jacobi(float *out, const float *in, int n) {
  int x = ID(x), y = ID(y), i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void step_ey(float *ey, const float *hz, int n) {
  int i = ID(y) * n + ID(x);
  if (ID(y) > 0)
    ey[i] -= 0.5f * (hz[i] - hz[i - n]);
}

__global__ void step_ex(float *ex, const float *hz, int n) {
  int i = ID(y) * n + ID(x);
  if (ID(x) > 0)
    ex[i] -= 0.5f * (hz[i] - hz[i - 1]);
}

__global__ void step_hz(float *hz, const float *ex, const float *ey, int n) {
  int x = ID(x), y = ID(y), i = y * n + x;
  if (x < n - 1 && y < n - 1)
    hz[i] -= 0.5f * (ex[i + 1] - ex[i] + ey[i + n] - ey[i]);
}

__global__ void wave(float *other, const float *now, int n) {
  int x = ID(x), y = ID(y), z = ID(z);
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
    return;
  int i = (z * n + y) * n + x;
  float around = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + now[i - n * n] + now[i + n * n];
  other[i] = 2 * now[i] - other[i] + 0.125f * (around - 6 * now[i]);
}

__global__ void diffuse(float *out, const float *in, int n) {
  __shared__ float tile[18][34];
  int lx = threadIdx.x, ly = threadIdx.y, x = ID(x), y = ID(y);
  int column = min(x, n - 1), row = min(y, n - 1);
  tile[ly + 1][lx + 1] = in[row * n + column];
  if (lx == 0)
    tile[ly + 1][0] = in[row * n + max(x - 1, 0)];
  if (lx == 31)
    tile[ly + 1][33] = in[row * n + min(x + 1, n - 1)];
  if (ly == 0)
    tile[0][lx + 1] = in[max(y - 1, 0) * n + column];
  if (ly == 15)
    tile[17][lx + 1] = in[min(y + 1, n - 1) * n + column];
  __syncthreads();
  float around = tile[ly + 1][lx] + tile[ly + 1][lx + 2] + tile[ly][lx + 1] + tile[ly + 2][lx + 1];
  if (x < n && y < n)
    out[y * n + x] = 0.5f * tile[ly + 1][lx + 1] + 0.125f * around;
}

__global__ void advect(float *out, const float *in, int n) {
  int x = ID(x), y = ID(y);
  if (x < n && y < n)
    out[y * n + x] = 0.75f * in[(y + n - 1) % n * n + x] + 0.25f * in[(y + 1) % n * n + x];
}

// For the benchmark to pass to cudaLaunchKernel.
#define EXPORT(NAME) const void *address_of_##NAME = (const void *)NAME;
EXPORT(jacobi) EXPORT(step_ey) EXPORT(step_ex) EXPORT(step_hz) EXPORT(wave) EXPORT(diffuse) EXPORT(advect)
