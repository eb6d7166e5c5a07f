//===- Captures.cpp - Streams that record their work in a graph -----------===//

#include "Shared.h"
#include "StreamTable.h"
#include <algorithm>
#include <utility>

using namespace weft::cuda;

static thread_local cudaStreamCaptureMode ThreadMode =
    cudaStreamCaptureModeGlobal;

static cudaError_t invalidate(Capture &Spoiled, cudaError_t Error) {
  Spoiled.IsInvalid = true;
  return Error;
}

static bool hasEnded(const StreamTable &Table, const CapturePoint &Point) {
  return std::ranges::count(Table.Captures, Point.Of) == 0;
}

/// The captures that have a blocking stream.
static std::vector<Capture *> findBlockingCaptures(const StreamTable &Table) {
  std::vector<Capture *> Found;
  if (!Table.Captures.empty())
    for (const auto &[Handle, S] : Table.Others)
      if (S.Point && !(S.Flags & cudaStreamNonBlocking))
        Found.push_back(S.Point.Of.get());
  return Found;
}

cudaError_t weft::cuda::addNode(CapturePoint &Point, const NodeAdder &Add) {
  if (Point.Of->IsInvalid)
    return cudaErrorStreamCaptureInvalidated;
  Graph &Recorded = *Point.Of->Recorded;
  if (cudaError_t Error =
          Add(Recorded, std::vector(Point.After.begin(), Point.After.end())))
    return Error;
  Node &Added = Recorded.Nodes.rbegin()->second;
  Added.IsCaptured = true;
  Point.After = {Added.Handle};
  return cudaSuccess;
}

void weft::cuda::endCapture(StreamTable &Table, const Capture &Ended) {
  for (auto &[Handle, S] : Table.Others)
    if (S.Point.Of.get() == &Ended)
      S.Point = {};
  std::erase_if(Table.Captures,
                [&](const auto &Open) { return Open.get() == &Ended; });
}

cudaError_t weft::cuda::getCapturePoint(cudaStream_t Handle,
                                        CapturePoint &Point) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  Point = Own->Point;
  return Point && Point.Of->IsInvalid ? cudaErrorStreamCaptureInvalidated
                                      : cudaSuccess;
}

bool weft::cuda::isCapturing(cudaStream_t Handle) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own && Own->Point;
}

cudaError_t weft::cuda::joinCapture(cudaStream_t Handle,
                                    const CapturePoint &Point) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  if (hasEnded(*Table, Point))
    return cudaErrorInvalidValue;
  if (Point.Of->IsInvalid)
    return cudaErrorStreamCaptureInvalidated;
  if (Own == &Table->Legacy)
    return invalidate(*Point.Of, cudaErrorStreamCaptureImplicit);
  if (Own->Point && Own->Point.Of != Point.Of) {
    Own->Point.Of->IsInvalid = true;
    return invalidate(*Point.Of, cudaErrorStreamCaptureMerge);
  }
  Own->Point.Of = Point.Of;
  Own->Point.After.insert(Point.After.begin(), Point.After.end());
  return cudaSuccess;
}

cudaError_t weft::cuda::addToCapture(cudaStream_t Handle,
                                     const NodeAdder &Add) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own && Own->Point ? addNode(Own->Point, Add)
                           : cudaErrorStreamCaptureInvalidated;
}

cudaError_t weft::cuda::refuseImplicitWait(StreamTable &Table) {
  cudaError_t Error = cudaSuccess;
  for (Capture *Open : findBlockingCaptures(Table))
    Error = invalidate(*Open, cudaErrorStreamCaptureImplicit);
  return Error;
}

cudaError_t weft::cuda::refuseCaptured(cudaStream_t Handle, cudaError_t Error) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own && Own->Point ? invalidate(*Own->Point.Of, Error) : cudaSuccess;
}

static bool forbidsUnsafeCalls(const Capture &Open) {
  if (ThreadMode == cudaStreamCaptureModeRelaxed)
    return false;
  if (Open.Thread == std::this_thread::get_id())
    return Open.Mode != cudaStreamCaptureModeRelaxed;
  return ThreadMode == cudaStreamCaptureModeGlobal &&
         Open.Mode == cudaStreamCaptureModeGlobal;
}

cudaError_t weft::cuda::refuseUnsafeCall() {
  Shared<StreamTable> Table;
  cudaError_t Error = cudaSuccess;
  for (const auto &Open : Table->Captures)
    if (forbidsUnsafeCalls(*Open))
      Error = invalidate(*Open, cudaErrorStreamCaptureUnsupported);
  return Error;
}

cudaError_t weft::cuda::refuseStreamWait(cudaStream_t Handle) {
  {
    Shared<StreamTable> Table;
    if (Table->Captures.empty())
      return cudaSuccess;
    if (Table->find(Handle) == &Table->Legacy)
      if (cudaError_t Error = refuseImplicitWait(*Table))
        return Error;
  }
  if (cudaError_t Error = refuseCaptured(Handle))
    return Error;
  return refuseUnsafeCall();
}

cudaError_t weft::cuda::refuseEventWait(const CapturePoint &Recorded) {
  if (!Recorded)
    return refuseUnsafeCall();
  Shared<StreamTable> Table;
  return hasEnded(*Table, Recorded)
             ? cudaErrorInvalidValue
             : invalidate(*Recorded.Of, cudaErrorCapturedEvent);
}

cudaError_t weft::cuda::refuseDeviceWait() {
  Shared<StreamTable> Table;
  cudaError_t Error = cudaSuccess;
  for (const auto &Open : Table->Captures)
    Error = invalidate(*Open, cudaErrorStreamCaptureUnsupported);
  return Error;
}

cudaError_t api::cudaStreamBeginCapture(cudaStream_t Handle,
                                        cudaStreamCaptureMode Mode) {
  if (unsigned(Mode) > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  if (Own == &Table->Legacy)
    return cudaErrorStreamCaptureUnsupported;
  if (Own->Point)
    return cudaErrorIllegalState;
  Own->Point.Of = Table->Captures.emplace_back(
      new Capture{Own, Mode, std::this_thread::get_id(), Table->NextCaptureId++,
                  std::make_unique<Graph>()});
  Own->Point.Of->Recorded->IsBeingCaptured = true;
  return cudaSuccess;
}

cudaError_t api::cudaStreamEndCapture(cudaStream_t Handle,
                                      cudaGraph_t *Result) {
  if (cudaError_t Error = answer(Result, nullptr))
    return Error;
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own || !Own->Point)
    return Own ? cudaErrorIllegalState : cudaErrorInvalidResourceHandle;
  auto [Ended, Joined] = Own->Point;
  if (Ended->Origin != Own)
    return invalidate(*Ended, cudaErrorStreamCaptureUnmatched);
  endCapture(*Table, *Ended);
  // Events keep the capture alive, but should not keep its memory.
  std::unique_ptr<Graph> Recorded = std::move(Ended->Recorded);
  if (Ended->Mode != cudaStreamCaptureModeRelaxed &&
      Ended->Thread != std::this_thread::get_id())
    return cudaErrorStreamCaptureWrongThread;
  if (Ended->IsInvalid)
    return cudaErrorStreamCaptureInvalidated;
  for (const auto &[Id, Each] : Recorded->Nodes)
    if (Each.IsCaptured && Each.Dependents.empty() && !Joined.contains(Id))
      return cudaErrorStreamCaptureUnjoined;
  Recorded->IsBeingCaptured = false;
  *Result = Recorded.release();
  return cudaSuccess;
}

cudaError_t api::cudaStreamGetCaptureInfo(cudaStream_t Handle,
                                          cudaStreamCaptureStatus *Status,
                                          unsigned long long *Id,
                                          cudaGraph_t *Recorded,
                                          const cudaGraphNode_t **Dependencies,
                                          size_t *Count) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  if (Own == &Table->Legacy && !findBlockingCaptures(*Table).empty())
    return cudaErrorStreamCaptureImplicit;
  if (!Own->Point)
    return answer(Status, cudaStreamCaptureStatusNone);
  const auto &[Open, After] = Own->Point;
  if (Open->IsInvalid)
    return answer(Status, cudaStreamCaptureStatusInvalidated);
  Own->Reported.assign(After.begin(), After.end());
  // Each of these may be null.
  answer(Id, Open->Id);
  answer(Recorded, Open->Recorded.get());
  answer(Dependencies, Own->Reported.data());
  answer(Count, After.size());
  return answer(Status, cudaStreamCaptureStatusActive);
}

cudaError_t api::cudaStreamIsCapturing(cudaStream_t Handle,
                                       cudaStreamCaptureStatus *Status) {
  return api::cudaStreamGetCaptureInfo(Handle, Status, nullptr, nullptr,
                                       nullptr, nullptr);
}

cudaError_t api::cudaStreamUpdateCaptureDependencies(cudaStream_t Handle,
                                                     cudaGraphNode_t *Nodes,
                                                     size_t Count,
                                                     unsigned Flags) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own || !Own->Point)
    return Own ? cudaErrorIllegalState : cudaErrorInvalidResourceHandle;
  auto &[Open, After] = Own->Point;
  if (Flags > cudaStreamSetCaptureDependencies || (Count && !Nodes) ||
      !Open->Recorded->hasEach({Nodes, Count}))
    return cudaErrorInvalidValue;
  if (Flags == cudaStreamSetCaptureDependencies)
    After.clear();
  After.insert(Nodes, Nodes + Count);
  return cudaSuccess;
}

cudaError_t
api::cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *Mode) {
  if (!Mode || unsigned(*Mode) > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  std::swap(*Mode, ThreadMode);
  return cudaSuccess;
}
