// Memory runs out, and work that is only queued holds little of it.
// RUN: %execute
#include "../Inputs/outcomes.h"
#include <chrono>
#include <vector>

__global__ void touch(char *data) { *data = 1; }

void exhaust() {
  size_t free, total, left;
  MUST(cudaMemGetInfo(&free, &total));
  size_t piece = total / 200;
  std::vector<void *> pieces;
  cudaError_t error = cudaSuccess;
  for (void *p; pieces.size() < 300 && !(error = cudaMalloc(&p, piece));)
    pieces.push_back(p);
  show("used up", error);
  cudaGetLastError();
  MUST(cudaMemGetInfo(&left, &total));
  printf("all that was free: %d\n", pieces.size() * piece <= free &&
                                        pieces.size() > 100 && left < 2 * piece);
  MUST(cudaFree(pieces.back()));
  show("after a free", cudaMalloc(&pieces.back(), piece));
  for (void *p : pieces)
    MUST(cudaFree(p));
}

void smallPieces() {
  constexpr size_t piece = 256 << 10, count = 256;
  size_t before, after, total;
  MUST(cudaMemGetInfo(&before, &total));
  void *pieces[count];
  for (void *&p : pieces)
    MUST(cudaMalloc(&p, piece));
  MUST(cudaMemGetInfo(&after, &total));
  printf("small pieces cost their size: %d\n",
         before - after < 1.1 * piece * count);
  for (void *p : pieces)
    MUST(cudaFree(p));
}

void streamOrder() {
  size_t free, total;
  MUST(cudaMemGetInfo(&free, &total));
  cudaStream_t stream = makeStream();
  char *p;
  for (int i = 0; i < 8; ++i) {
    MUST(cudaLaunchHostFunc(
        stream,
        [](void *) {
          std::this_thread::sleep_for(std::chrono::milliseconds(5));
        },
        nullptr));
    MUST(cudaMallocAsync(&p, free / 3, stream));
    touch<<<1, 1, 0, stream>>>(p);
    MUST(cudaFreeAsync(p, stream));
  }
  show("freed memory comes back", cudaStreamSynchronize(stream));

  char *out;
  MUST(cudaMallocHost(&out, 1));
  MUST(cudaMallocAsync(&p, 4 << 20, stream));
  MUST(cudaStreamSynchronize(stream));
  Gate gate(stream);
  touch<<<1, 1, 0, stream>>>(p);
  MUST(cudaMemcpyAsync(out, p, 1, cudaMemcpyDeviceToHost, stream));
  show("a free does not wait", cudaFreeAsync(p, stream));
  gate.open = true;
  MUST(cudaStreamSynchronize(stream));
  printf("nor come early: %d\n", *out);
}

void boundedQueue() {
  constexpr int many = 100000;
  char *data;
  MUST(cudaMalloc(&data, 1));
  cudaStream_t stream = makeStream();
  Gate gate(stream);
  std::atomic<int> launched{0};
  std::thread launcher([&] {
    for (; launched < many && !gate.open; ++launched)
      touch<<<1, 1, 0, stream>>>(data);
  });
  // Until the launcher is held up, or is through.
  for (int seen = -1; seen < 500 || seen != launched;) {
    seen = launched;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  printf("the queue fills: %d\n", launched < many);
  gate.open = true;
  launcher.join();
  show("and drains", cudaStreamSynchronize(stream));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  load(touch);
  exhaust();
  smallPieces();
  streamOrder();
  boundedQueue();
}

// CHECK: used up: MemoryAllocation
// CHECK-NEXT: all that was free: 1
// CHECK-NEXT: after a free: Success
// CHECK-NEXT: small pieces cost their size: 1
// CHECK-NEXT: freed memory comes back: Success
// CHECK-NEXT: a free does not wait: Success
// CHECK-NEXT: nor come early: 1
// CHECK-NEXT: the queue fills: 1
// CHECK-NEXT: and drains: Success
