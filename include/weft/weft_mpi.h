/* Lets the ranks of an MPI communicator share one NDRange.
 *
 * The range is cut between groups along its last dimension, whose indices are
 * called rows here and are counted from 0 whatever the offset. Each item has
 * the ids that it would have in the whole launch, so each rank indexes arrays
 * of the whole size, of which only its own rows and their halos need be valid.
 *
 * This header is all there is: libweftrt does not depend on MPI. */

#ifndef WEFT_WEFT_MPI_H
#define WEFT_WEFT_MPI_H

#include "weft/weft.h"

#include <mpi.h>
#include <string.h>

/* The tag of the messages that these functions send. They travel on a
 * communicator of their own, so a program may use any tag. */
#define WEFT_MPI_TAG 22342

typedef struct weft_mpi_rows {
  uint64_t begin, end; /* `end` is exclusive */
} weft_mpi_rows;

typedef struct weft_mpi_part {
  MPI_Comm comm;
  int rank, ranks;
  weft_geometry geometry; /* of the whole launch */
  weft_mpi_rows rows;     /* this rank's; none if there are too few groups */
  MPI_Comm own_comm;      /* Weft's duplicate of `comm`, and freed with it */
} weft_mpi_part;

/* The attribute under which a communicator keeps its duplicate. It is weak so
 * that all files of a program share it. */
extern int weft_mpi_key;
__attribute__((weak, visibility("default"))) int weft_mpi_key =
    MPI_KEYVAL_INVALID;

static inline int weft_mpi_free_duplicate(MPI_Comm comm, int key, void *value,
                                          void *extra) {
  MPI_Comm duplicate;
  int finalized = 0;
  (void)comm, (void)key, (void)extra;
  MPI_Finalized(&finalized);
  if (finalized)
    return MPI_SUCCESS;
  duplicate = MPI_Comm_f2c((MPI_Fint)(intptr_t)value);
  return MPI_Comm_free(&duplicate);
}

/* Collective the first time for each `comm`. Returns MPI's error code. */
static inline int weft_mpi_get_duplicate(MPI_Comm comm, MPI_Comm *duplicate) {
  int key = __atomic_load_n(&weft_mpi_key, __ATOMIC_ACQUIRE);
  int found = 0, status;
  void *value;
  if (key == MPI_KEYVAL_INVALID) {
    int made;
    status = MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN,
                                    weft_mpi_free_duplicate, &made, NULL);
    if (status != MPI_SUCCESS)
      return status;
    /* Another thread may have been quicker. */
    if (__atomic_compare_exchange_n(&weft_mpi_key, &key, made, 0,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      key = made;
    else
      MPI_Comm_free_keyval(&made);
  }
  status = MPI_Comm_get_attr(comm, key, &value, &found);
  if (status == MPI_SUCCESS && found) {
    *duplicate = MPI_Comm_f2c((MPI_Fint)(intptr_t)value);
    return status;
  }
  if (status == MPI_SUCCESS)
    status = MPI_Comm_dup(comm, duplicate);
  if (status != MPI_SUCCESS)
    return status;
  return MPI_Comm_set_attr(comm, key,
                           (void *)(intptr_t)MPI_Comm_c2f(*duplicate));
}

static inline uint64_t weft_mpi_min(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

/* The rows of any rank. */
static inline weft_mpi_rows weft_mpi_rows_of(const weft_mpi_part *part,
                                             int rank) {
  const weft_geometry *whole = &part->geometry;
  uint32_t axis = whole->work_dim - 1;
  uint64_t each = whole->num_groups[axis] / (uint64_t)part->ranks;
  uint64_t extra = whole->num_groups[axis] % (uint64_t)part->ranks;
  uint64_t first = each * (uint64_t)rank + weft_mpi_min((uint64_t)rank, extra);
  uint64_t last = first + each + ((uint64_t)rank < extra);
  weft_mpi_rows rows = {
      weft_mpi_min(first * whole->local_size[axis], whole->global_size[axis]),
      weft_mpi_min(last * whole->local_size[axis], whole->global_size[axis])};
  return rows;
}

/* Collective. If `range` has no local size, all ranks use rank 0's choice. A
 * failure of MPI is WEFT_ERROR_ABORTED, and sets no message. */
static inline weft_result weft_mpi_partition(MPI_Comm comm, weft_device *device,
                                             const weft_kernel *kernel,
                                             weft_range range,
                                             weft_mpi_part *part) {
  weft_result result;
  memset(part, 0, sizeof *part);
  part->comm = comm;
  if (weft_get_geometry(device, kernel, &range, &part->geometry) ==
      WEFT_SUCCESS)
    memcpy(range.local, part->geometry.local_size, sizeof range.local);
  if (MPI_Comm_rank(comm, &part->rank) != MPI_SUCCESS ||
      MPI_Comm_size(comm, &part->ranks) != MPI_SUCCESS ||
      weft_mpi_get_duplicate(comm, &part->own_comm) != MPI_SUCCESS ||
      MPI_Bcast(range.local, 3, MPI_UINT64_T, 0, part->own_comm) != MPI_SUCCESS)
    return WEFT_ERROR_ABORTED;
  result = weft_get_geometry(device, kernel, &range, &part->geometry);
  if (result == WEFT_SUCCESS)
    part->rows = weft_mpi_rows_of(part, part->rank);
  return result;
}

/* Enqueues this rank's groups of `launch`, whose own range is ignored. */
static inline weft_result weft_mpi_enqueue_launch(weft_queue *queue,
                                                  const weft_mpi_part *part,
                                                  weft_launch launch,
                                                  const weft_wait_list *wait,
                                                  weft_event **event) {
  const weft_geometry *whole = &part->geometry;
  uint32_t axis = whole->work_dim - 1;
  uint64_t local = whole->local_size[axis];
  weft_subgrid_desc groups = {3, {0}, {0}, NULL, NULL, 0};
  weft_schedule *schedule = NULL;
  weft_worker_grid *grid = NULL;
  weft_workset *workset = NULL;
  weft_graph *graph = NULL;
  weft_result result;

  launch.range.dims = whole->work_dim;
  memcpy(launch.range.global, whole->global_size, sizeof whole->global_size);
  memcpy(launch.range.local, whole->local_size, sizeof whole->local_size);
  memcpy(launch.range.offset, whole->global_offset,
         sizeof whole->global_offset);
  memcpy(groups.end, whole->num_groups, sizeof whole->num_groups);
  groups.begin[axis] = part->rows.begin / local;
  groups.end[axis] = (part->rows.end + local - 1) / local;

  result = weft_schedule_create(weft_queue_device(queue), &schedule);
  if (result == WEFT_SUCCESS)
    result = weft_worker_grid_create(schedule, &launch, &grid);
  if (result == WEFT_SUCCESS)
    result = weft_workset_create(grid, NULL, 0, &workset);
  if (result == WEFT_SUCCESS && part->rows.begin != part->rows.end &&
      groups.end[0] && groups.end[1])
    result = weft_subgrid_create(workset, &groups, NULL);
  if (result == WEFT_SUCCESS)
    result = weft_schedule_instantiate(schedule, &graph);
  if (result == WEFT_SUCCESS)
    result = weft_enqueue_graph(queue, graph, wait, event);
  weft_graph_release(graph);
  weft_schedule_release(schedule);
  return result;
}

/* The rows of `owner` within `halo` of those of `reader`. */
static inline weft_mpi_rows weft_mpi_rows_read(const weft_mpi_part *part,
                                               int owner, int reader,
                                               uint64_t halo) {
  weft_mpi_rows rows = weft_mpi_rows_of(part, owner);
  weft_mpi_rows near = weft_mpi_rows_of(part, reader);
  if (halo == UINT64_MAX)
    return rows;
  if (near.begin == near.end) {
    rows.end = rows.begin;
  } else if (owner < reader) {
    uint64_t reach = halo - weft_mpi_min(halo, near.begin - rows.end);
    rows.begin = rows.end - weft_mpi_min(reach, rows.end - rows.begin);
  } else {
    uint64_t reach = halo - weft_mpi_min(halo, rows.begin - near.end);
    rows.end = rows.begin + weft_mpi_min(reach, rows.end - rows.begin);
  }
  return rows;
}

/* Collective. Fills in the `halo` rows on each side of this rank's own, from
 * the ranks that own them. `data` is the host's array of all the rows, and no
 * command may be using it. Returns MPI's error code. */
static inline int weft_mpi_exchange_halos(const weft_mpi_part *part, void *data,
                                          size_t row_bytes, uint64_t halo) {
  const uint64_t message_bytes = (uint64_t)1 << 30;
  int distance, status = MPI_SUCCESS;
  for (distance = 1; distance < part->ranks; ++distance) {
    int to = (part->rank + distance) % part->ranks;
    int from = (part->rank + part->ranks - distance) % part->ranks;
    weft_mpi_rows out = weft_mpi_rows_read(part, part->rank, to, halo);
    weft_mpi_rows in = weft_mpi_rows_read(part, from, part->rank, halo);
    uint64_t sent = out.begin * row_bytes, received = in.begin * row_bytes;
    while (status == MPI_SUCCESS) {
      uint64_t send = weft_mpi_min(out.end * row_bytes - sent, message_bytes);
      uint64_t get = weft_mpi_min(in.end * row_bytes - received, message_bytes);
      if (!send && !get)
        break;
      status = MPI_Sendrecv((char *)data + sent, (int)send, MPI_BYTE,
                            send ? to : MPI_PROC_NULL, WEFT_MPI_TAG,
                            (char *)data + received, (int)get, MPI_BYTE,
                            get ? from : MPI_PROC_NULL, WEFT_MPI_TAG,
                            part->own_comm, MPI_STATUS_IGNORE);
      sent += send;
      received += get;
    }
  }
  return status;
}

/* Collective. Gives every rank all the rows. */
static inline int weft_mpi_gather(const weft_mpi_part *part, void *data,
                                  size_t row_bytes) {
  return weft_mpi_exchange_halos(part, data, row_bytes, UINT64_MAX);
}

#endif /* WEFT_WEFT_MPI_H */
