//===- Cooperation.cpp - Launches whose blocks can all meet ---------------===//

#include "Cooperation.h"
#include "Markers.h"
#include <weft_cuda/grid_barrier.h>

using namespace weft::cuda;

weft_result weft::cuda::enqueueCooperative(weft_queue *Queue,
                                           const weft_launch &Launch) {
  // A buffer, so that checked mode knows the memory.
  weft_buffer *Buffer = nullptr;
  if (weft_result Result = weft_buffer_create(
          weft_cpu_device(), sizeof(unsigned long long), &Buffer))
    return Result;
  std::shared_ptr<weft_buffer> OwnedBuffer(Buffer, weft_buffer_release);
  __weft::__cooperation Data = {
      __weft::__cooperation_mark,
      new (weft_buffer_address(Buffer)) unsigned long long(0)};

  weft_schedule *Schedule = nullptr;
  if (weft_result Result = weft_schedule_create(weft_cpu_device(), &Schedule))
    return Result;
  std::shared_ptr<weft_schedule> OwnedSchedule(Schedule, weft_schedule_release);
  weft_worker_grid *Grid = nullptr;
  if (weft_result Result = weft_worker_grid_create(Schedule, &Launch, &Grid))
    return Result;
  weft_workset *Set = nullptr;
  if (weft_result Result = weft_workset_create(Grid, &Data, sizeof(Data), &Set))
    return Result;
  weft_subgrid_desc All = {3};
  for (unsigned D = 0; D != 3; ++D)
    All.end[D] = Launch.range.global[D] / Launch.range.local[D];
  if (weft_result Result = weft_subgrid_create(Set, &All, nullptr))
    return Result;

  weft_graph *Frozen = nullptr;
  if (weft_result Result = weft_schedule_instantiate(Schedule, &Frozen))
    return Result;
  weft_event *Event = nullptr;
  weft_result Result = weft_enqueue_graph(Queue, Frozen, nullptr, &Event);
  weft_graph_release(Frozen);
  if (Result != WEFT_SUCCESS)
    return Result;
  return whenReached(Marker(Event, weft_event_release), [OwnedBuffer] {});
}

bool weft::cuda::isCooperative(const weft_geometry &Geometry) {
  return Geometry.workset_data[0] == __weft::__cooperation_mark;
}
