/* The C interface of libweftrt: devices, buffers, queues, events, launches and
 * subgrid schedules.
 *
 * Any function may be called from any thread. One that fails has done nothing,
 * and weft_last_error() says why. Objects are counted references: a command
 * keeps alive the queue, buffers, events and graph that it uses, so each may be
 * released at any time. Retaining or releasing NULL does nothing. */

#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include "weft/image.h"
#include "weft/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct weft_device weft_device;
typedef struct weft_buffer weft_buffer;
typedef struct weft_queue weft_queue;
typedef struct weft_event weft_event;

/* --- Errors -------------------------------------------------------------- */

typedef enum weft_result {
  WEFT_SUCCESS = 0,
  WEFT_ERROR_INVALID_VALUE = -1,
  WEFT_ERROR_OUT_OF_MEMORY = -2,
  /* The kernel has no code for the device, or is from a newer Weft. */
  WEFT_ERROR_INVALID_KERNEL = -3,
  /* An argument is missing, or has the wrong kind, type, size or device. */
  WEFT_ERROR_INVALID_ARGUMENT = -4,
  WEFT_ERROR_INVALID_GLOBAL_SIZE = -5,
  WEFT_ERROR_INVALID_GLOBAL_OFFSET = -6,
  WEFT_ERROR_INVALID_LOCAL_SIZE = -7,
  /* The kernel needs more local memory or registers than the device has. */
  WEFT_ERROR_OUT_OF_RESOURCES = -8,
  WEFT_ERROR_COMPILATION = -9,
  /* The command did not run, because an event in its wait list failed. */
  WEFT_ERROR_DEPENDENCY = -10,
  WEFT_ERROR_NO_DEVICE = -11,
  WEFT_ERROR_DEVICE = -12,
  /* Checked mode found a fault in the kernel. */
  WEFT_ERROR_CHECK = -13,
  /* A host task or user event failed, or fork() left the command behind. */
  WEFT_ERROR_ABORTED = -14
} weft_result;

/* The message of the calling thread's latest failure, valid until its next. */
const char *weft_last_error(void);
/* "WEFT_ERROR_INVALID_VALUE", for example. */
const char *weft_result_name(weft_result result);
const char *weft_version(void);

/* --- Devices ------------------------------------------------------------- */

typedef enum weft_device_kind {
  WEFT_DEVICE_CPU = 0,
  WEFT_DEVICE_GPU = 1
} weft_device_kind;

/* What one compute unit can hold at once. A limit of 0 does not apply. */
typedef struct weft_unit_limits {
  uint32_t warp_size;
  uint32_t max_groups;
  uint32_t max_items;
  uint32_t registers;
  uint32_t max_registers_per_item;
  /* The register file has this many parts, and a warp takes a multiple of
   * `register_granularity` registers from one of them. */
  uint32_t register_partitions;
  uint32_t register_granularity;
  /* A group takes its own local memory and `reserved_local_bytes`, rounded up
   * to `local_granularity`, out of `local_bytes`. */
  uint32_t local_bytes;
  uint32_t local_granularity;
  uint32_t reserved_local_bytes;
} weft_unit_limits;

/* Later versions may append fields. */
typedef struct weft_device_info {
  uint32_t kind; /* weft_device_kind */
  uint32_t compute_units;
  const char *name;
  const char *vendor;
  uint32_t gpu_arch;  /* 90 for sm_90, and 0 for the CPU */
  uint32_t clock_mhz; /* 0 if unknown */
  uint32_t vector_bytes;
  uint32_t cache_line_bytes;
  uint64_t cache_bytes;      /* the last level */
  uint64_t unit_cache_bytes; /* the largest level that is private to a unit */
  uint64_t memory_bytes;
  uint64_t max_local_bytes; /* per group */
  uint32_t max_group_items;
  uint32_t max_local_size[3];
  weft_unit_limits unit;
} weft_device_info;

/* Devices live as long as the process. Device 0 is the CPU, and GPUs follow.
 * Only counting devices, or asking for a GPU, loads the GPU's driver. The CPU
 * is NULL only if there is no memory left to describe it. */
weft_device *weft_cpu_device(void);
uint32_t weft_device_count(void);
weft_result weft_device_get(uint32_t index, weft_device **device);
const weft_device_info *weft_device_get_info(const weft_device *device);
/* Nanoseconds on the clock that events use. */
uint64_t weft_time_ns(void);

typedef enum weft_limit {
  WEFT_LIMIT_GROUPS = 0,
  WEFT_LIMIT_ITEMS = 1,
  WEFT_LIMIT_REGISTERS = 2,
  WEFT_LIMIT_LOCAL_MEMORY = 3
} weft_limit;

typedef struct weft_occupancy {
  uint32_t groups; /* resident on one unit; 0 if not even one fits */
  uint32_t limit;  /* the weft_limit that binds */
  uint32_t warps_per_group;
} weft_occupancy;

/* `registers_per_item` and `local_bytes` may be 0. */
weft_occupancy weft_get_occupancy(const weft_unit_limits *unit,
                                  uint32_t group_items,
                                  uint32_t registers_per_item,
                                  uint64_t local_bytes);
/* The most registers that an item may use with `groups` groups on a unit. */
uint32_t weft_get_register_budget(const weft_unit_limits *unit,
                                  uint32_t group_items, uint32_t groups);

/* --- Buffers ------------------------------------------------------------- */

/* Every buffer that weft_buffer_create makes is aligned to this. */
#define WEFT_BUFFER_ALIGNMENT 256

/* The contents start undefined. */
weft_result weft_buffer_create(weft_device *device, size_t size,
                               weft_buffer **buffer);
/* A buffer over the caller's memory, which must outlive it. The CPU uses the
 * memory in place. A GPU takes a copy now, and mapping brings it back. */
weft_result weft_buffer_wrap(weft_device *device, void *memory, size_t size,
                             weft_buffer **buffer);
/* A buffer over a part of `parent`, which it keeps alive. */
weft_result weft_buffer_slice(weft_buffer *parent, size_t offset, size_t size,
                              weft_buffer **buffer);
/* The buffer from weft_buffer_create that holds `address`, or NULL. It is not
 * retained. With weft_buffer_address, this gives a malloc and a free. */
weft_buffer *weft_buffer_find(const void *address);
void weft_buffer_retain(weft_buffer *buffer);
void weft_buffer_release(weft_buffer *buffer);
/* Calls `callback` once nothing uses the buffer any more, latest first. */
weft_result weft_buffer_on_destroy(weft_buffer *buffer,
                                   void (*callback)(void *data), void *data);
size_t weft_buffer_size(const weft_buffer *buffer);
weft_device *weft_buffer_device(const weft_buffer *buffer);
/* The address that kernels see. On the CPU the host may use it too. */
void *weft_buffer_address(const weft_buffer *buffer);

/* --- Events -------------------------------------------------------------- */

/* An event's status counts down through these, or ends as a negative error. */
typedef enum weft_status {
  WEFT_COMPLETE = 0,
  WEFT_RUNNING = 1,
  WEFT_SUBMITTED = 2,
  WEFT_QUEUED = 3
} weft_status;

typedef struct weft_event_times {
  uint64_t queued, submitted, started, ended;
} weft_event_times;

/* Runs on any thread. It may enqueue and release, but must not wait. */
typedef void (*weft_event_callback)(weft_event *event, int32_t status,
                                    void *data);

/* A user event is WEFT_SUBMITTED until it is resolved, once, with WEFT_COMPLETE
 * or any negative number. */
weft_result weft_user_event_create(weft_event **event);
weft_result weft_user_event_resolve(weft_event *event, int32_t status);
void weft_event_retain(weft_event *event);
void weft_event_release(weft_event *event);
int32_t weft_event_status(weft_event *event);
/* Waits for all the events, working meanwhile, and returns the error of the
 * first that failed. It also fails if one of them ran after a command that
 * failed, unless a wait had reported that before the event was enqueued. */
weft_result weft_wait(weft_event *const *events, size_t count);
/* Calls `callback` exactly once, with `status` when the event has reached it
 * (at once if it already has, unless many callbacks are nested), or with the
 * error if the event fails. */
weft_result weft_event_on_status(weft_event *event, weft_status status,
                                 weft_event_callback callback, void *data);
/* Needs a complete event from a queue with WEFT_QUEUE_PROFILING. */
weft_result weft_event_get_times(weft_event *event, weft_event_times *times);

/* --- Queues -------------------------------------------------------------- */

typedef enum weft_queue_flag {
  WEFT_QUEUE_OUT_OF_ORDER = 1,
  WEFT_QUEUE_PROFILING = 2
} weft_queue_flag;

/* Commands start by themselves: there is no flush. */
weft_result weft_queue_create(weft_device *device, uint32_t flags,
                              weft_queue **queue);
void weft_queue_retain(weft_queue *queue);
void weft_queue_release(weft_queue *queue);
weft_device *weft_queue_device(const weft_queue *queue);
/* Waits for every command enqueued so far, working meanwhile. Returns the first
 * error of a command since the previous call, or of one that they ran after.
 * WEFT_ERROR_DEPENDENCY gives way to any other. */
weft_result weft_queue_finish(weft_queue *queue);
/* Whether every command enqueued so far has ended. */
int weft_queue_is_idle(weft_queue *queue);

/* Each weft_enqueue function takes a wait list, and a place for a new event.
 * Either may be NULL. A command fails if an event in its wait list fails, but
 * not if an earlier command of the queue does. A short command that is ready
 * may run before the function returns. */
typedef struct weft_wait_list {
  weft_event *const *events;
  size_t count;
} weft_wait_list;

/* Completes after its wait list, or if that is empty, all earlier commands. */
weft_result weft_enqueue_marker(weft_queue *queue, const weft_wait_list *wait,
                                weft_event **event);
/* A marker that all later commands of the queue wait for. */
weft_result weft_enqueue_barrier(weft_queue *queue, const weft_wait_list *wait,
                                 weft_event **event);
/* Calls `task` on some thread of the host. The command fails unless it returns
 * 0. The task must not wait for other commands. */
weft_result weft_enqueue_host_task(weft_queue *queue, int (*task)(void *data),
                                   void *data, const weft_wait_list *wait,
                                   weft_event **event);

/* --- Transfers ----------------------------------------------------------- */

/* A place in a buffer, or if `buffer` is NULL, at `pointer`. */
typedef struct weft_place {
  weft_buffer *buffer;
  void *pointer;
  size_t offset; /* in bytes, from either */
  /* For weft_enqueue_copy_rect. 0 means tightly packed. */
  size_t row_pitch, slice_pitch;
} weft_place;

static inline weft_place weft_in_buffer(weft_buffer *buffer, size_t offset) {
  weft_place place = {buffer, NULL, offset, 0, 0};
  return place;
}
static inline weft_place weft_at_pointer(const void *pointer) {
  weft_place place = {NULL, (void *)pointer, 0, 0, 0};
  return place;
}

/* Reads, writes or copies. The two sides must not overlap. */
weft_result weft_enqueue_copy(weft_queue *queue, weft_place to, weft_place from,
                              size_t size, const weft_wait_list *wait,
                              weft_event **event);
/* `extent` is the bytes of a row, the rows of a slice, and the slices. */
weft_result weft_enqueue_copy_rect(weft_queue *queue, weft_place to,
                                   weft_place from, const size_t extent[3],
                                   const weft_wait_list *wait,
                                   weft_event **event);
/* `pattern_size` is a power of two up to 128, and divides `size`. */
weft_result weft_enqueue_fill(weft_queue *queue, weft_place to,
                              const void *pattern, size_t pattern_size,
                              size_t size, const weft_wait_list *wait,
                              weft_event **event);

typedef enum weft_map_flag {
  WEFT_MAP_READ = 1, /* the host needs the present contents */
  WEFT_MAP_WRITE = 2 /* the host changes them */
} weft_map_flag;

/* Gives the host `*pointer` to a part of a buffer, from the command's end until
 * it is unmapped with the same range and flags. The CPU copies nothing. */
weft_result weft_enqueue_map(weft_queue *queue, weft_buffer *buffer,
                             size_t offset, size_t size, uint32_t flags,
                             void **pointer, const weft_wait_list *wait,
                             weft_event **event);
weft_result weft_enqueue_unmap(weft_queue *queue, weft_buffer *buffer,
                               size_t offset, size_t size, uint32_t flags,
                               const weft_wait_list *wait, weft_event **event);

/* --- Launches ------------------------------------------------------------ */

typedef enum weft_arg_kind {
  WEFT_ARG_UNSET = 0,
  WEFT_ARG_VALUE = 1,   /* `size` bytes at `data`, copied at once */
  WEFT_ARG_BUFFER = 2,  /* `data` is a weft_buffer or NULL; `size` an offset */
  WEFT_ARG_POINTER = 3, /* `data` is an address on the device */
  WEFT_ARG_LOCAL = 4,   /* `size` bytes of local memory */
  WEFT_ARG_IMAGE = 5    /* `data` is a weft_image, copied at once */
} weft_arg_kind;

typedef struct weft_arg {
  uint32_t kind;   /* weft_arg_kind */
  uint32_t scalar; /* a value's weft_scalar to check, or WEFT_SCALAR_OTHER */
  const void *data;
  size_t size;
} weft_arg;

static inline weft_arg weft_value_arg(const void *value, size_t size) {
  weft_arg arg = {WEFT_ARG_VALUE, WEFT_SCALAR_OTHER, value, size};
  return arg;
}
static inline weft_arg weft_buffer_arg(weft_buffer *buffer) {
  weft_arg arg = {WEFT_ARG_BUFFER, WEFT_SCALAR_OTHER, buffer, 0};
  return arg;
}
/* The runtime knows the extent of a pointer only if weft_buffer_find does.
 * Otherwise it must assume that arguments overlap, which is slower. */
static inline weft_arg weft_pointer_arg(const void *address) {
  weft_arg arg = {WEFT_ARG_POINTER, WEFT_SCALAR_OTHER, address, 0};
  return arg;
}
static inline weft_arg weft_local_arg(size_t size) {
  weft_arg arg = {WEFT_ARG_LOCAL, WEFT_SCALAR_OTHER, NULL, size};
  return arg;
}

/* The pixels that start a buffer. It is only a description, so they are moved
 * like any other bytes. The parameter says which type of image it is. */
typedef struct weft_image {
  weft_buffer *buffer;
  uint32_t order; /* weft_channel_order */
  uint32_t type;  /* weft_channel_type */
  /* One for each coordinate, so an array's layers come last. The others are 0
   * or 1. */
  uint32_t size[3];
  /* The bytes of one step in the second coordinate, and in the third: whole
   * pixels, and whole rows. 0 means tightly packed. */
  size_t row_pitch, slice_pitch;
} weft_image;

/* A sampler is a value: a uint32_t of weft_sampler_flag bits. */
static inline weft_arg weft_image_arg(const weft_image *image) {
  weft_arg arg = {WEFT_ARG_IMAGE, WEFT_SCALAR_OTHER, image, 0};
  return arg;
}

/* An NDRange. Only the first `dims` of each array count. */
typedef struct weft_range {
  uint32_t dims;      /* 1 to 3 */
  uint64_t global[3]; /* a 0 makes a launch that runs nothing */
  uint64_t local[3];  /* all 0 lets the runtime choose */
  uint64_t offset[3];
} weft_range;

static inline weft_range weft_range_1d(uint64_t global, uint64_t local) {
  weft_range range = {1, {global, 1, 1}, {local, 0, 0}, {0, 0, 0}};
  return range;
}

/* Zero it, then set what is needed. A single task is a range of one item. */
typedef struct weft_launch {
  const weft_kernel *kernel;
  const weft_arg *args; /* one per parameter of the source */
  size_t arg_count;
  weft_range range;
  size_t dynamic_local_bytes; /* CUDA's `extern __shared__` */
  /* The kernel must outlive the launch. If the launch is accepted, `release` is
   * called, on any thread, once the runtime no longer needs the kernel. */
  void (*release)(void *data);
  void *release_data;
  uint64_t reserved[4]; /* must be 0 */
} weft_launch;

/* If the kernel has `specialize`, this calls it, and so may compile. */
weft_result weft_enqueue_launch(weft_queue *queue, const weft_launch *launch,
                                const weft_wait_list *wait, weft_event **event);
/* Checks `range` and gives the geometry that a launch would have, with the
 * local size that the runtime would choose. */
weft_result weft_get_geometry(weft_device *device, const weft_kernel *kernel,
                              const weft_range *range, weft_geometry *geometry);

/* For the code of a kernel on the CPU, to call every few microseconds while it
 * may be waiting for another group. If that goes on, more threads start the
 * groups that are ready, until `resident_groups` are running. */
void weft_give_way(uint64_t resident_groups);

typedef struct weft_kernel_usage {
  uint32_t registers_per_item; /* 0 on the CPU */
  /* The threads of a hardware group. A GPU may regroup the items of a kernel
   * with WEFT_KERNEL_FREE_ITEMS. */
  uint32_t group_items;
  uint64_t local_bytes; /* per group, without the `local` arguments */
} weft_kernel_usage;

/* What the code for a launch over `range` takes of a unit. It may compile. */
weft_result weft_get_kernel_usage(weft_device *device,
                                  const weft_kernel *kernel,
                                  const weft_range *range,
                                  weft_kernel_usage *usage);

/* --- Subgrid schedules --------------------------------------------------- */

/* A schedule holds worker grids, which hold worksets, which hold subgrids. All
 * three belong to the schedule and end with it. */
typedef struct weft_schedule weft_schedule;
typedef struct weft_worker_grid weft_worker_grid;
typedef struct weft_workset weft_workset;
typedef struct weft_subgrid weft_subgrid;
typedef struct weft_graph weft_graph;

/* The order in which subgrids are claimed. */
typedef enum weft_policy {
  /* Worker grids, then worksets, then subgrids, each in creation order. */
  WEFT_POLICY_APPEND_ORDER = 0,
  /* Prefer a ready consumer of what has just finished. */
  WEFT_POLICY_LOCALITY = 1
} weft_policy;

typedef enum weft_dependency_type {
  WEFT_DEPENDENCY_COMPLETE = 0, /* finished, with its writes visible */
  WEFT_DEPENDENCY_STARTED = 1   /* order only */
} weft_dependency_type;

typedef struct weft_subgrid_desc {
  /* A box of work-groups, `end` exclusive. Past `dims`, it is from 0 to 1. */
  uint32_t dims;
  uint64_t begin[3];
  uint64_t end[3];
  /* Subgrids that precede this one in append order. */
  weft_subgrid *const *dependencies;
  const weft_dependency_type *dependency_types; /* NULL: all complete */
  size_t dependency_count;
} weft_subgrid_desc;

weft_result weft_schedule_create(weft_device *device, weft_schedule **schedule);
void weft_schedule_retain(weft_schedule *schedule);
void weft_schedule_release(weft_schedule *schedule);
weft_result weft_schedule_set_policy(weft_schedule *schedule,
                                     weft_policy policy);
weft_result weft_worker_grid_create(weft_schedule *schedule,
                                    const weft_launch *launch,
                                    weft_worker_grid **grid);
/* `data` is at most WEFT_WORKSET_DATA_BYTES, and is padded with zeros. */
weft_result weft_workset_create(weft_worker_grid *grid, const void *data,
                                size_t size, weft_workset **workset);
/* `subgrid` may be NULL. */
weft_result weft_subgrid_create(weft_workset *workset,
                                const weft_subgrid_desc *desc,
                                weft_subgrid **subgrid);

/* As any stage's halo, has the kernels' footprints alone order the chain. */
#define WEFT_DERIVE_HALO UINT64_MAX

/* One kernel of a chain. An item may read and write the elements of items up to
 * `halo` away from it in the range's last dimension. */
typedef struct weft_stage {
  weft_launch launch;
  uint64_t halo;
} weft_stage;

/* Adds stages that share one global size, cut into slabs along its last
 * dimension, and sets WEFT_POLICY_LOCALITY. A slab is about `slab_size` items
 * thick, or if that is 0, is sized to the device's cache. */
weft_result weft_schedule_add_chain(weft_schedule *schedule,
                                    const weft_stage *stages, size_t count,
                                    uint64_t slab_size);

/* Freezes the schedule. The graph may outlive it, and may be enqueued any
 * number of times on queues of the schedule's device. */
weft_result weft_schedule_instantiate(weft_schedule *schedule,
                                      weft_graph **graph);
void weft_graph_retain(weft_graph *graph);
void weft_graph_release(weft_graph *graph);
weft_result weft_enqueue_graph(weft_queue *queue, weft_graph *graph,
                               const weft_wait_list *wait, weft_event **event);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* WEFT_WEFT_H */
