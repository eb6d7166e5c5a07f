// Graphs that are built, changed and inspected node by node.
// RUN: %execute
#include "../Inputs/outcomes.h"
#include <vector>

__global__ void append(int *number, int digit) {
  *number = *number * 10 + digit;
}
__global__ void negate(int *number, int) { *number = -*number; }
__device__ int variable[2];

using Nodes = std::vector<cudaGraphNode_t>;
cudaStream_t stream;
int *number;

struct Append : cudaKernelNodeParams {
  explicit Append(int digit, void (*kernel)(int *, int) = append)
      : cudaKernelNodeParams(), digit(digit) {
    func = (void *)kernel;
    gridDim = blockDim = 1;
    kernelParams = args;
  }
  int digit;
  void *args[2] = {&number, &digit};
};

cudaGraph_t create() {
  cudaGraph_t graph;
  MUST(cudaGraphCreate(&graph, 0));
  return graph;
}
cudaGraphNode_t add(cudaGraph_t graph, int digit, Nodes after = {}) {
  cudaGraphNode_t node;
  Append params(digit);
  MUST(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(),
                              &params));
  return node;
}
cudaError_t connect(cudaGraph_t graph, cudaGraphNode_t from,
                    cudaGraphNode_t to) {
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
}
cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  MUST(cudaGraphInstantiate(&exec, graph, 0));
  return exec;
}
void run(const char *name, cudaGraphExec_t exec) {
  *number = 0;
  MUST(cudaGraphLaunch(exec, stream));
  MUST(cudaStreamSynchronize(stream));
  printf("%s: %d\n", name, *number);
}
template <class Work> cudaGraph_t capture(Work work) {
  cudaGraph_t graph;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  MUST(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void structure() {
  cudaGraph_t graph = create(), clone;
  cudaGraphNode_t last = add(graph, 3), first = add(graph, 1), other;
  cudaGraphNode_t middle = add(graph, 2, {first});
  MUST(connect(graph, middle, last));
  cudaGraphExec_t exec = instantiate(graph), unused;
  run("edges decide", exec);
  show("the same edge", connect(graph, middle, last));
  show("another graph's node", connect(graph, middle, add(create(), 1)));

  cudaGraphNode_t from[3], to[3];
  size_t nodes, roots = 3, edges = 3;
  MUST(cudaGraphGetNodes(graph, nullptr, &nodes));
  MUST(cudaGraphGetRootNodes(graph, from, &roots));
  printf("%zu nodes, %zu root: %d\n", nodes, roots, from[0] == first);
  MUST(cudaGraphGetEdges(graph, from, to, nullptr, &edges));
  printf("%zu edges, then null: %d\n", edges, !from[2] && !to[2]);

  MUST(cudaGraphClone(&clone, graph));
  MUST(cudaGraphNodeFindInClone(&other, last, clone));
  MUST(cudaGraphDestroyNode(other));
  run("clone", instantiate(clone));

  Append seven(7), sign(0, negate);
  MUST(cudaGraphKernelNodeSetParams(first, &seven));
  run("an instance is a copy", exec);
  run("changed node", instantiate(graph));
  MUST(cudaGraphExecKernelNodeSetParams(exec, middle, &seven));
  MUST(cudaGraphExecKernelNodeSetParams(exec, last, &sign));
  run("changed instance", exec);
  MUST(cudaGraphNodeSetEnabled(exec, first, 0));
  run("disabled", exec);

  cudaGraph_t parent = create(), inner;
  cudaGraphNode_t before = add(parent, 9), child;
  MUST(cudaGraphAddChildGraphNode(&child, parent, &before, 1, clone));
  MUST(cudaGraphDestroy(clone));
  add(parent, 8, {child});
  exec = instantiate(parent);
  run("child", exec);
  MUST(cudaGraphChildGraphNodeGetGraph(child, &inner));
  roots = 1;
  MUST(cudaGraphGetRootNodes(inner, &other, &roots));
  MUST(cudaGraphKernelNodeSetParams(other, &seven));
  run("changed child", instantiate(parent));
  MUST(cudaGraphExecChildGraphNodeSetParams(exec, child, inner));
  run("changed child's instance", exec);

  show("a cycle", connect(graph, last, first)
                      ? cudaErrorInvalidValue
                      : cudaGraphInstantiate(&unused, graph, 0));
  MUST(cudaGraphRemoveDependencies(graph, &middle, &last, nullptr, 1));
  run("without it", instantiate(graph));
  cudaGetLastError();
}

void kinds() {
  cudaGraph_t graph = create();
  cudaGraphNode_t node[8];
  int *pinned;
  MUST(cudaMallocHost(&pinned, 8));
  cudaEvent_t event = makeEvent();

  cudaMemAllocNodeParams memory = {};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location.type = cudaMemLocationTypeDevice;
  memory.bytesize = 64;
  MUST(cudaGraphAddMemAllocNode(node, graph, nullptr, 0, &memory));
  cudaMemsetParams set = {memory.dptr, 0, 0x0102, 2, 32, 1};
  MUST(cudaGraphAddMemsetNode(node + 1, graph, node, 1, &set));
  MUST(cudaGraphAddMemcpyNodeToSymbol(node + 2, graph, node + 1, 1, variable,
                                      memory.dptr, 4, 4,
                                      cudaMemcpyDeviceToDevice));
  MUST(cudaGraphAddMemFreeNode(node + 3, graph, node + 2, 1, memory.dptr));
  MUST(cudaGraphAddEmptyNode(node + 4, graph, node + 3, 1));
  MUST(cudaGraphAddMemcpyNodeFromSymbol(node + 5, graph, node + 4, 1, pinned,
                                        variable, 8, 0,
                                        cudaMemcpyDeviceToHost));
  cudaHostNodeParams host = {[](void *p) { ++((int *)p)[1]; }, pinned};
  MUST(cudaGraphAddHostNode(node + 6, graph, node + 5, 1, &host));
  MUST(cudaGraphAddEventRecordNode(node + 7, graph, node + 6, 1, event));
  cudaGraphExec_t exec = instantiate(graph);

  cudaGraph_t waiting = create();
  cudaGraphNode_t wait, copy;
  MUST(cudaGraphAddEventWaitNode(&wait, waiting, nullptr, 0, event));
  MUST(cudaGraphAddMemcpyNode1D(&copy, waiting, &wait, 1, number, pinned + 1, 4,
                                cudaMemcpyDefault));
  cudaGraphExec_t second = instantiate(waiting);
  cudaStream_t other = makeStream();
  MUST(cudaGraphUpload(exec, stream));
  MUST(cudaGraphUpload(second, other));
  Gate gate(stream);
  MUST(cudaGraphLaunch(exec, stream));
  MUST(cudaGraphLaunch(second, other));
  show("waits for the event", cudaStreamQuery(other));
  gate.open = true;
  MUST(cudaStreamSynchronize(other));
  printf("all kinds: %x\n", *number);

  printf("types:");
  for (cudaGraphNode_t each : node) {
    cudaGraphNodeType type;
    MUST(cudaGraphNodeGetType(each, &type));
    printf(" %d", type);
  }
  puts("");
  show("the wrong kind", cudaGraphHostNodeSetParams(node[1], &host));
  cudaGetLastError();
}

// Nodes pair by their edges, whichever was added first.
void pairs() {
  cudaGraph_t first = create(), second = create();
  cudaGraphNode_t left = add(first, 1), right = add(first, 2);
  add(first, 3, {left, right});
  cudaGraphExec_t exec = instantiate(first);
  cudaGraphNode_t newRight = add(second, 5), newLeft = add(second, 4);
  add(second, 6, {newLeft, newRight});
  cudaGraphExecUpdateResultInfo info;
  MUST(cudaGraphExecUpdate(exec, second, &info));
  MUST(cudaGraphNodeSetEnabled(exec, right, 0));
  run("paired by edges", exec);
}

void captures() {
  auto digits = [](Nodes::size_type count, int digit) {
    return capture([=] {
      MUST(cudaMemsetAsync(number, 0, 4, stream));
      for (size_t i = 0; i < count; ++i)
        append<<<1, 1, 0, stream>>>(number, digit);
    });
  };
  cudaGraph_t graph = digits(2, 1);
  cudaGraphExec_t exec = instantiate(graph);
  cudaGraphExecUpdateResultInfo info;
  MUST(cudaGraphExecUpdate(exec, digits(2, 4), &info));
  run("updated", exec);
  show("longer", cudaGraphExecUpdate(exec, digits(3, 5), &info));
  printf("topology: %d\n",
         info.result == cudaGraphExecUpdateErrorTopologyChanged);
  run("as it was", exec);
  cudaGetLastError();

  cudaGraphNode_t nodes[3];
  size_t count = 3;
  MUST(cudaGraphGetNodes(graph, nodes, &count));
  cudaKernelNodeParams params;
  MUST(cudaGraphKernelNodeGetParams(nodes[2], &params));
  printf("captured argument: %d\n", *(int *)params.kernelParams[1]);
  int six = 6;
  void *args[] = {params.kernelParams[0], &six};
  params.kernelParams = args;
  MUST(cudaGraphExecKernelNodeSetParams(exec, nodes[2], &params));
  run("captured node", exec);

  run("a node within a capture", instantiate(capture([] {
        append<<<1, 1, 0, stream>>>(number, 1);
        cudaStreamCaptureStatus status;
        cudaGraph_t open;
        const cudaGraphNode_t *after;
        size_t count;
        MUST(cudaStreamGetCaptureInfo(stream, &status, nullptr, &open, &after,
                                      nullptr, &count));
        cudaGraphNode_t node = add(open, 2, Nodes(after, after + count));
        MUST(cudaStreamUpdateCaptureDependencies(
            stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
        append<<<1, 1, 0, stream>>>(number, 3);
      })));
}

void pools() {
  cudaMemPool_t pool;
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  MUST(cudaMemPoolCreate(&pool, &properties));
  char *memory;
  unsigned long long used, after, most;
  MUST(cudaMallocAsync(&memory, 4096, pool, stream));
  MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  MUST(cudaFreeAsync(memory, stream));
  MUST(cudaStreamSynchronize(stream));
  MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &after));
  MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  printf("pool: %llu %llu %llu\n", used, after, most);
  MUST(cudaMemPoolDestroy(pool));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  stream = makeStream();
  number = zeros<int>(1);
  structure();
  kinds();
  pairs();
  captures();
  pools();
}

// CHECK: edges decide: 123
// CHECK-NEXT: the same edge: InvalidValue
// CHECK-NEXT: another graph's node: InvalidValue
// CHECK-NEXT: 3 nodes, 1 root: 1
// CHECK-NEXT: 2 edges, then null: 1
// CHECK-NEXT: clone: 12
// CHECK-NEXT: an instance is a copy: 123
// CHECK-NEXT: changed node: 723
// CHECK-NEXT: changed instance: -17
// CHECK-NEXT: disabled: -7
// CHECK-NEXT: child: 9128
// CHECK-NEXT: changed child: 9728
// CHECK-NEXT: changed child's instance: 9728
// CHECK-NEXT: a cycle: InvalidValue
// CHECK-NEXT: without it: 372
// CHECK-NEXT: waits for the event: NotReady
// CHECK-NEXT: all kinds: 1020103
// CHECK-NEXT: types: 10 2 1 11 5 1 3 7
// CHECK-NEXT: the wrong kind: InvalidValue
// CHECK-NEXT: paired by edges: 46
// CHECK-NEXT: updated: 44
// CHECK-NEXT: longer: GraphExecUpdateFailure
// CHECK-NEXT: topology: 1
// CHECK-NEXT: as it was: 44
// CHECK-NEXT: captured argument: 1
// CHECK-NEXT: captured node: 46
// CHECK-NEXT: a node within a capture: 123
// CHECK-NEXT: pool: 4096 0 4096
