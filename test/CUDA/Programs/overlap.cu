// The launches of a stream or a graph overlap, and give the same results.
// RUN: weft-nvcc %s -o %t
// DEFINE: %{run} = env WEFT_THREADS=1 WEFT_PIPELINE_CACHE_KIB=256
// RUN: %{run} %t | FileCheck %s -DOVERLAP=overlapped
// RUN: %{run} WEFT_PIPELINE=0 %t | FileCheck %s -DOVERLAP=apart
#include <atomic>
#include <csignal>
#include <cstdio>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

constexpr int W = 100, H = 1001, Steps = 4;

__constant__ unsigned weight;

__global__ void smooth(unsigned *out, const unsigned *in, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y > 0 && y < h - 1)
    out[y * w + x] = in[(y - 1) * w + x] * weight + in[(y + 1) * w + x];
}

__global__ void assign(unsigned *to, unsigned value) { *to = value; }

__global__ void watch(unsigned *data, unsigned *done) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ++data[i];
  done[i] = 1;
}

// The first of two launches faults near its end, and this sees whether the second has begun.
static unsigned *first, *second;
static volatile bool overlapped;
static void protectLastPage(int access) {
  size_t page = getpagesize();
  mprotect((char *)first + (W * H * 4 - 1) / page * page, page, access);
}
static void onFault(int) {
  overlapped = *second;
  protectLastPage(PROT_READ | PROT_WRITE);
}

// Has everything that `enqueue` adds wait until it returns.
template <class F> void together(cudaStream_t stream, F enqueue) {
  std::atomic<bool> open{false};
  cudaLaunchHostFunc(
      stream,
      [](void *flag) {
        while (!*static_cast<std::atomic<bool> *>(flag))
          usleep(100);
      },
      &open);
  enqueue();
  open = true;
  cudaStreamSynchronize(stream);
}

int main() {
  signal(SIGSEGV, onFault);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  unsigned *a, *b, *symbol;
  cudaMallocManaged(&a, W * H * 4);
  cudaMallocManaged(&b, W * H * 4);
  cudaGetSymbolAddress((void **)&symbol, weight);
  std::vector<unsigned> right(W * H);
  for (int i = 0; i < W * H; ++i)
    a[i] = b[i] = right[i] = i * 2654435761u;

  together(stream, [&] {
    for (int step = 0; step < 2 * Steps; ++step) {
      if (step % Steps == 0)
        assign<<<1, 1, 0, stream>>>(symbol, 3 + step);
      smooth<<<dim3(4, (H + 3) / 4), dim3(32, 4), 0, stream>>>(step % 2 ? a : b, step % 2 ? b : a, W, H);
    }
  });
  for (int step = 0; step < 2 * Steps; ++step) {
    std::vector<unsigned> old = right;
    for (int i = W; i < W * (H - 1); ++i)
      right[i] = old[i - W] * (3 + step / Steps * Steps) + old[i + W];
  }
  // CHECK: stencil: right
  printf("stencil: %s\n", right == std::vector<unsigned>(a, a + W * H) ? "right" : "wrong");

  first = (unsigned *)mmap(nullptr, W * H * 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  second = b;
  auto pair = [&] {
    watch<<<H, W, 0, stream>>>(a, first);
    watch<<<H, W, 0, stream>>>(a, second);
  };
  auto arm = [] {
    *second = 0;
    overlapped = false;
    protectLastPage(PROT_NONE);
  };
  auto report = [&](const char *what) {
    printf("%s: %s\n", what, overlapped ? "overlapped" : "apart");
    arm();
  };
  arm();
  // CHECK-NEXT: stream: [[OVERLAP]]
  together(stream, pair);
  report("stream");

  // CHECK-NEXT: graph: [[OVERLAP]]
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  pair();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  together(stream, [&] { cudaGraphLaunch(exec, stream); });
  report("graph");

  // CHECK-NEXT: copy between: [[OVERLAP]]
  unsigned *copy;
  cudaMalloc(&copy, W * H * 4);
  together(stream, [&] {
    watch<<<H, W, 0, stream>>>(a, first);
    cudaMemcpyAsync(copy, a, W * H * 4, cudaMemcpyDeviceToDevice, stream);
    watch<<<H, W, 0, stream>>>(copy, second);
  });
  report("copy between");

  // CHECK-NEXT: timed: apart
  cudaEvent_t between;
  cudaEventCreate(&between);
  together(stream, [&] {
    watch<<<H, W, 0, stream>>>(a, first);
    cudaEventRecord(between, stream);
    watch<<<H, W, 0, stream>>>(a, second);
  });
  report("timed");
}
