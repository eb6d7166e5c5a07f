extern "C" __global__ void mandelbrot(int *steps, int n, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x,
      y = blockIdx.y * blockDim.y + threadIdx.y, step = 0;
  float cr = 3.0f * x / n - 2.25f, ci = 3.0f * y / n - 1.5f, zr = 0, zi = 0;
  while (step < limit && zr * zr + zi * zi <= 4.0f) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    ++step;
  }
  steps[y * n + x] = step;
}
