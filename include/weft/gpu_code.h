/* The binary interface between a kernel's PTX and whoever launches it.
 *
 * The entry takes the kernel's own parameters and then two more by value: the
 * launch's weft_geometry and the weft_group_range to run. Dynamic shared memory
 * plays the part of the arena, so a `local` argument is a 64-bit offset into
 * it.
 *
 * Objects that users have compiled depend on every offset and value here. A
 * later version may only append fields, and must go on accepting this one. */

#ifndef WEFT_GPU_CODE_H
#define WEFT_GPU_CODE_H

#include "weft/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_GPU_CODE_VERSION 1
#define WEFT_GPU_WARP_SIZE 32
#define WEFT_GPU_MAX_BLOCK_THREADS 1024
#define WEFT_GPU_GROUP_ALIGNMENT 8
/* Begins the name of a task, and nothing else in its PTX. */
#define WEFT_GPU_TASK_PREFIX "weft_task_"

/* How work is shared out, in each dimension. With WEFT_GPU_FREE_ITEMS the units
 * are items and the workers threads; otherwise they are groups and blocks. */
typedef enum weft_gpu_mapping {
  /* A worker takes one tile, so the grid must cover the range. */
  WEFT_MAPPING_DIRECT = 0,
  /* A worker takes one unit, and steps by the number of workers. */
  WEFT_MAPPING_GRID_STRIDE = 1,
  /* A worker takes ceil(units / workers) adjacent units. */
  WEFT_MAPPING_CHUNKED = 2,
  /* A worker takes one tile, and steps by the tiles of all workers. */
  WEFT_MAPPING_HYBRID = 3
} weft_gpu_mapping;

/* Continues weft_launch_fact, in the same word. */
typedef enum weft_gpu_fact {
  /* The range is all of the launch's groups. */
  WEFT_GPU_FACT_WHOLE_RANGE = 0x10000,
  /* Every buffer argument is aligned to 16 bytes. */
  WEFT_GPU_FACT_ALIGNED_BUFFERS = 0x20000,
  /* The local size in x is a multiple of WEFT_GPU_GROUP_ALIGNMENT. */
  WEFT_GPU_FACT_ALIGNED_GROUPS = 0x40000
} weft_gpu_fact;

typedef enum weft_gpu_flag {
  /* Items are not tied to their groups. Without this flag, a block is a row of
   * threads in x, with one for each item of a group unless `block` is set. */
  WEFT_GPU_FREE_ITEMS = 1,
  /* In place of an entry the PTX has a function for the blocks of a schedule,
   * each of which runs the whole of the range that it is given:
   *   .func entry(args, geometry, groups), three addresses in global memory. */
  WEFT_GPU_TASK = 2,
  /* The code has the field `at_release`. Without this flag it ends before. */
  WEFT_GPU_RELEASABLE = 4,
  /* The entry touches no memory until the kernel before it in its stream has
   * ended, so it may be launched with programmatic stream serialization. */
  WEFT_GPU_STARTS_EARLY = 8,
  /* The code has the field `tuner`. Without this flag it ends before. */
  WEFT_GPU_TUNED = 16
} weft_gpu_flag;

typedef struct weft_gpu_code weft_gpu_code;

typedef void (*weft_gpu_release_callback)(const weft_gpu_code *code,
                                          void *data);

/* Lets a compiler's own thread do the slow part of loading some code. It is
 * never destroyed. */
typedef struct weft_gpu_assembler weft_gpu_assembler;
struct weft_gpu_assembler {
  void (*assemble)(weft_gpu_assembler *assembler, const weft_gpu_code *code);
};

/* In place of a trial's time: its code was not loaded yet. */
#define WEFT_GPU_NOT_YET UINT64_MAX

/* A compiler that looks for faster code while its kernel runs. Any thread may
 * call it, no call waits, and a launcher may ignore it. All the code that it
 * gives lives as long as it does, and computes the same bits. */
typedef struct weft_gpu_tuner weft_gpu_tuner;
struct weft_gpu_tuner {
  uint64_t id; /* No other tuner of the process has had it. */
  /* The code for a launch of the whole range that is about to start. Unless
   * `*trial` is then 0, `report` must follow. */
  const weft_gpu_code *(*choose)(weft_gpu_tuner *tuner,
                                 weft_gpu_assembler *assembler,
                                 uint64_t *trial);
  /* The launch's time on the GPU, or 0 if the code could not run. */
  void (*report)(weft_gpu_tuner *tuner, uint64_t trial, uint64_t nanoseconds,
                 uint64_t items);
  /* Code in which each item does its part of `count` launches in turn, or NULL
   * if there is none yet. The last of `steps` is this tuner, and all the
   * launches have one range. The code takes the parameters of them all, of
   * which number i has the same buffer as number `same_as[i]`. Buffers that are
   * not the same must be apart, if either is written. May be NULL. */
  const weft_gpu_code *(*fuse)(weft_gpu_tuner *const *steps, uint32_t count,
                               const uint32_t *same_as,
                               weft_gpu_assembler *assembler);
};

struct weft_gpu_code {
  uint32_t version; /* WEFT_GPU_CODE_VERSION when it was compiled */
  uint32_t arch;    /* 90 for sm_90. The code also runs on later ones. */
  const char *ptx;
  uint64_t ptx_hash[2]; /* tells one text from another */
  const char *entry;
  uint32_t flags;   /* weft_gpu_flag bits */
  uint32_t facts;   /* the facts that a launch must have */
  uint32_t mapping; /* weft_gpu_mapping */
  uint32_t tile[3]; /* the adjacent units that a worker takes at a time */
  uint32_t spread;  /* the threads in x that make one worker */
  uint32_t
      block[3]; /* the shape that a block must have; all 0 if any will do */
  /* The dynamic shared memory that precedes the `local` arguments. */
  uint32_t arena_bytes;

  /* What to try for a launch that this code does not suit, or NULL. */
  const weft_gpu_code *next;

  void *reserved;
  void *release_data; /* for `at_release` */

  /* Has `callback` called before the code is destroyed with its program: once
   * for each `data`, however often that is asked for. */
  void (*at_release)(const weft_gpu_code *code,
                     weft_gpu_release_callback callback, void *data);

  weft_gpu_tuner *tuner;
};

/* PTX that prints has a variable of this name and type. While that is all 0,
 * the code prints through the driver. */
#define WEFT_GPU_PRINT_BUFFER "weft_print_buffer"

typedef struct weft_gpu_print_buffer {
  /* Zeroed memory for `capacity` bytes of records, and then for one byte that
   * becomes 1 if a record has not fitted. */
  char *records;
  uint64_t capacity;
  /* The bytes that have been asked for, which start at 0. */
  uint64_t *used;
} weft_gpu_print_buffer;

/* One call of printf. Its arguments follow as 64-bit words, then its format,
 * and then the strings of `%s`. The argument for one of those is its offset in
 * the record, or 0 if it was null. */
typedef struct weft_gpu_print_record {
  uint32_t size; /* of all that, rounded up to a multiple of 8 */
  uint32_t arg_count;
} weft_gpu_print_record;

#ifdef __cplusplus
}
#endif

#endif /* WEFT_GPU_CODE_H */
