//===- Subgrids.cpp - Subgrid schedules in CUDA's terms -------------------===//

#include "Executables.h"
#include "Kernels.h"
#include "References.h"

using namespace weft::cuda;

cudaError_t api::cudaSubgridScheduleCreate(cudaSubgridSchedule_t *Schedule) {
  return translate(weft_schedule_create(weft_cpu_device(), Schedule));
}

cudaError_t api::cudaSubgridScheduleDestroy(cudaSubgridSchedule_t Schedule) {
  weft_schedule_release(Schedule);
  return cudaSuccess;
}

cudaError_t api::cudaSubgridScheduleSetPolicy(cudaSubgridSchedule_t Schedule,
                                              cudaSubgridPolicy Policy) {
  return translate(weft_schedule_set_policy(Schedule, weft_policy(Policy)));
}

cudaError_t
api::cudaSubgridScheduleInstantiate(cudaGraphExec_t *Exec,
                                    cudaSubgridSchedule_t Schedule) {
  if (!Exec)
    return cudaErrorInvalidValue;
  weft_graph *Frozen = nullptr;
  if (weft_result Result = weft_schedule_instantiate(Schedule, &Frozen))
    return translate(Result);
  std::shared_ptr<weft_graph> Owned(Frozen, weft_graph_release);
  Command Run = [Owned](weft_queue *Queue) {
    return weft_enqueue_graph(Queue, Owned.get(), nullptr, nullptr);
  };
  if (cudaError_t Error = takeBindings(Run))
    return Error;
  *Exec = createExecutable(Run);
  return cudaSuccess;
}

cudaError_t
api::cudaSubgridWorkerGridCreate(cudaSubgridWorkerGrid_t *Grid,
                                 cudaSubgridSchedule_t Schedule,
                                 const cudaSubgridWorkerGridDesc *Desc) {
  if (!Desc)
    return cudaErrorInvalidValue;
  Launch Prepared;
  if (cudaError_t Error = Prepared.prepare(*Desc))
    return Error;
  return translate(weft_worker_grid_create(Schedule, &Prepared.get(), Grid));
}

cudaError_t api::cudaSubgridWorksetCreate(cudaSubgridWorkset_t *Workset,
                                          cudaSubgridWorkerGrid_t Grid,
                                          const void *Data, size_t Size) {
  return translate(weft_workset_create(Grid, Data, Size, Workset));
}

cudaError_t api::cudaSubgridCreate_v2(cudaSubgrid_t *Subgrid,
                                      cudaSubgridWorkset_t Workset,
                                      const cudaSubgrid_t *Dependencies,
                                      const cudaSubgridDependencyType *Types,
                                      size_t Count, cudaPos Start, dim3 End) {
  std::vector<weft_dependency_type> OwnTypes;
  for (size_t I = 0; Types && I != Count; ++I)
    OwnTypes.push_back(weft_dependency_type(Types[I]));
  weft_subgrid_desc Desc = {3,
                            {Start.x, Start.y, Start.z},
                            {End.x, End.y, End.z},
                            Dependencies,
                            Types ? OwnTypes.data() : nullptr,
                            Count};
  return translate(weft_subgrid_create(Workset, &Desc, Subgrid));
}

cudaError_t api::cudaSubgridCreate(cudaSubgrid_t *Subgrid,
                                   cudaSubgridWorkset_t Workset,
                                   const cudaSubgrid_t *Dependencies,
                                   size_t Count, cudaPos Start, dim3 End) {
  return api::cudaSubgridCreate_v2(Subgrid, Workset, Dependencies, nullptr,
                                   Count, Start, End);
}
