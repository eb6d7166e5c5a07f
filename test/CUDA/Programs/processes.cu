// RUN: %execute

#include "../Inputs/expect.h"
#include <atomic>
#include <initializer_list>
#include <sys/wait.h>
#include <unistd.h>

int input, output;

template <class T> void send(T value) {
  if (write(output, &value, sizeof value) != sizeof value)
    exit(2);
}

template <class T> T receive() {
  T value;
  if (read(input, &value, sizeof value) != sizeof value)
    exit(2);
  return value;
}

void show(const char *name, cudaError_t error) {
  printf("%s: %s\n", name, cudaGetErrorName(error));
  cudaGetLastError();
}

__global__ void scaleAndAdd(int *data, int count, int factor) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    data[i] = data[i] * factor + i;
}

/// Holds a stream up until it is opened.
struct Gate {
  std::atomic<bool> open{false};
  cudaStream_t stream;
  Gate() {
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    MUST(cudaLaunchHostFunc(
        stream,
        [](void *gate) {
          while (!static_cast<Gate *>(gate)->open)
            usleep(1000);
        },
        this));
  }
};

const auto counts = {3, 1000, 3000001};

void owner() {
  cudaEvent_t event;
  show("a timed event",
       cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  MUST(cudaEventCreateWithFlags(&event, cudaEventInterprocess |
                                            cudaEventDisableTiming));
  cudaIpcEventHandle_t eventHandle;
  MUST(cudaIpcGetEventHandle(&eventHandle, event));
  send(eventHandle);

  cudaIpcMemHandle_t handle;
  for (int count : counts) {
    int *data, *seen = zeros<int>(count);
    MUST(cudaMalloc(&data, count * sizeof(int)));
    scaleAndAdd<<<1, 64>>>(data, count, 0);
    MUST(cudaIpcGetMemHandle(&handle, data));
    MUST(cudaDeviceSynchronize());
    send(handle);

    receive<char>();
    show("the other's work", cudaEventQuery(event));
    MUST(cudaStreamWaitEvent(0, event));
    scaleAndAdd<<<1, 64>>>(data, count, 5);
    send('g');
    MUST(cudaMemcpy(seen, data, count * sizeof(int), cudaMemcpyDefault));
    expect("both wrote", seen, count, [](int i) { return 4 * i * 5 + i; });
    receive<char>();
    show("and later", cudaEventQuery(event));
    MUST(cudaFree(data));
  }
  show("managed memory", cudaIpcGetMemHandle(&handle, zeros<int>(1 << 20)));
}

void guest() {
  cudaEvent_t event;
  MUST(cudaIpcOpenEventHandle(&event, receive<cudaIpcEventHandle_t>()));
  for (int count : counts) {
    auto handle = receive<cudaIpcMemHandle_t>();
    void *data, *again;
    MUST(cudaIpcOpenMemHandle(&data, handle, cudaIpcMemLazyEnablePeerAccess));
    MUST(cudaIpcOpenMemHandle(&again, handle, cudaIpcMemLazyEnablePeerAccess));
    if (again != data)
      exit(3);
    MUST(cudaIpcCloseMemHandle(again));

    // A kernel's first launch may wait for all streams.
    scaleAndAdd<<<1, 64>>>(nullptr, 0, 0);
    Gate gate;
    scaleAndAdd<<<1, 64, 0, gate.stream>>>((int *)data, count, 3);
    MUST(cudaEventRecord(event, gate.stream));
    send('r');
    receive<char>();
    gate.open = true;
    MUST(cudaStreamSynchronize(gate.stream));
    MUST(cudaIpcCloseMemHandle(data));
    send('c');
  }
  void *data;
  if (!cudaIpcOpenMemHandle(&data, {}, cudaIpcMemLazyEnablePeerAccess))
    exit(4);
}

int main() {
  int down[2], up[2];
  if (pipe(down) || pipe(up))
    return 2;
  bool isOwner = fork();
  input = isOwner ? up[0] : down[0];
  output = isOwner ? down[1] : up[1];
  close(isOwner ? up[1] : down[1]);
  if (!isOwner) {
    guest();
    return 0;
  }
  owner();
  int status;
  wait(&status);
  printf("the guest: %d\n", status);
}

// CHECK: a timed event: cudaErrorInvalidValue
// CHECK-NEXT: the other's work: cudaErrorNotReady
// CHECK-NEXT: both wrote: ok
// CHECK-NEXT: and later: cudaSuccess
// CHECK-NEXT: the other's work: cudaErrorNotReady
// CHECK-NEXT: both wrote: ok
// CHECK-NEXT: and later: cudaSuccess
// CHECK-NEXT: the other's work: cudaErrorNotReady
// CHECK-NEXT: both wrote: ok
// CHECK-NEXT: and later: cudaSuccess
// CHECK-NEXT: managed memory: cudaErrorInvalidValue
// CHECK-NEXT: the guest: 0
