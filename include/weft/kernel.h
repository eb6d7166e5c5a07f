/* The binary interface between compiled kernels and the runtime.
 *
 * Objects that users have compiled depend on every offset and value here. A
 * later version may only append fields, and must go on accepting this one. */

#ifndef WEFT_KERNEL_H
#define WEFT_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_KERNEL_VERSION 2
/* The most work-items that a group may have on the CPU. */
#define WEFT_MAX_GROUP_ITEMS 4096
#define WEFT_WORKSET_DATA_BYTES 16
/* How far a vector's inactive lanes may reach beyond what an arena holds. */
#define WEFT_ARENA_MARGIN 64

/* An arena, and each `local` argument within it, is aligned to these. */
#define WEFT_ARENA_ALIGNMENT 4096
#define WEFT_LOCAL_ALIGNMENT 128

/* What holds for one launch. A kernel may have faster code for these cases, so
 * claiming a false one gives wrong results and omitting one is always safe. */
typedef enum weft_launch_fact {
  /* The local size divides the global size. */
  WEFT_FACT_WHOLE_GROUPS = 1,
  WEFT_FACT_ZERO_OFFSET = 2,
  /* Offset plus global size is at most 2^31 - 2^16 in every dimension. */
  WEFT_FACT_SMALL_IDS = 4,
  /* No memory that is written is reachable through two buffer arguments. */
  WEFT_FACT_DISJOINT_BUFFERS = 8,
  /* Each buffer argument is null or points into at most 2^30 bytes. */
  WEFT_FACT_SMALL_BUFFERS = 16,
  /* A hint to the compiler, which no launch needs to have: the range has
   * thousands of items, but at most 8 of them in x. */
  WEFT_FACT_NARROW = 32
} weft_launch_fact;

/* The geometry of a launch. Unused dimensions have size 1 and offset 0. */
typedef struct weft_geometry {
  uint32_t work_dim;
  uint32_t facts; /* weft_launch_fact bits */
  uint64_t global_size[3];
  uint64_t global_offset[3];
  uint64_t local_size[3]; /* as enqueued: edge groups may be smaller */
  uint64_t num_groups[3];
  /* Where CUDA's `extern __shared__` memory lies in the arena. It follows the
   * `local` arguments, so the sum of the two is where all local memory ends. */
  uint64_t dynamic_local_offset;
  uint64_t dynamic_local_bytes;
  uint64_t workset_data[WEFT_WORKSET_DATA_BYTES / 8];
  /* Set for a kernel with WEFT_KERNEL_CHECKED. */
  struct weft_checker *checker;
} weft_geometry;

/* A non-empty box of work-groups. `end` is exclusive. */
typedef struct weft_group_range {
  uint64_t begin[3];
  uint64_t end[3];
} weft_group_range;

/* Runs every group of `groups` to its end, on the calling thread. `args` holds
 * each argument at its parameter's offset and is aligned to 16 bytes. `arena`
 * is scratch memory that no other thread uses meanwhile: the kernel's own
 * `arena_size` bytes, followed by the launch's `local` arguments, and then by
 * WEFT_ARENA_MARGIN spare bytes. */
typedef void (*weft_entry)(const void *args, const weft_geometry *geometry,
                           const weft_group_range *groups, void *arena);

typedef enum weft_param_kind {
  WEFT_PARAM_VALUE = 0,    /* the argument's own bytes */
  WEFT_PARAM_GLOBAL = 1,   /* a 64-bit address */
  WEFT_PARAM_CONSTANT = 2, /* a 64-bit address */
  WEFT_PARAM_LOCAL = 3     /* a 64-bit offset into the arena */
} weft_param_kind;

typedef enum weft_scalar {
  WEFT_SCALAR_OTHER = 0, /* a struct, a union, a pointer or void */
  WEFT_SCALAR_I8,
  WEFT_SCALAR_U8,
  WEFT_SCALAR_I16,
  WEFT_SCALAR_U16,
  WEFT_SCALAR_I32,
  WEFT_SCALAR_U32,
  WEFT_SCALAR_I64,
  WEFT_SCALAR_U64,
  WEFT_SCALAR_F16,
  WEFT_SCALAR_F32,
  WEFT_SCALAR_F64
} weft_scalar;

typedef enum weft_param_flag {
  /* Qualifiers in the source. */
  WEFT_PARAM_CONST = 1,
  WEFT_PARAM_RESTRICT = 2,
  WEFT_PARAM_VOLATILE = 4,
  /* The compiler has proved that nothing is written through the pointer. */
  WEFT_PARAM_NEVER_WRITTEN = 8,
  /* An integer that has few values, each of which deserves code of its own. */
  WEFT_PARAM_SELECTOR = 0x400
} weft_param_flag;

typedef struct weft_param {
  const char *name;
  const char *type_name; /* as in the source, without qualifiers: "float4*" */
  uint32_t kind;         /* weft_param_kind */
  uint32_t flags;        /* weft_param_flag bits */
  uint32_t scalar;     /* weft_scalar of the value, or of what is pointed to */
  uint32_t components; /* 1, or the length of the vector */
  uint32_t offset;     /* within the argument block */
  uint32_t size;
} weft_param;

typedef enum weft_kernel_flag {
  /* No barrier, local memory or sub-group operation ties an item to its group,
   * so the local size hardly affects speed. */
  WEFT_KERNEL_FREE_ITEMS = 1,
  /* A group may wait for an earlier one: start groups in increasing order. */
  WEFT_KERNEL_ORDERED_GROUPS = 2,
  /* It writes to stdout, which the end of a launch should flush. */
  WEFT_KERNEL_PRINTS = 4,
  /* The local size must divide the global size. */
  WEFT_KERNEL_WHOLE_GROUPS = 8,
  /* It carries the instrumentation of checked mode. */
  WEFT_KERNEL_CHECKED = 16,
  /* Neighbouring groups go through memory together, so long ranges of them
   * matter more than an even load. */
  WEFT_KERNEL_LONG_RANGES = 32,
  /* Each call of the entry has microseconds of work, whatever its range. */
  WEFT_KERNEL_COSTLY_CALLS = 64
} weft_kernel_flag;

typedef struct weft_kernel weft_kernel;

/* A launch that needs code. */
typedef struct weft_code_request {
  const weft_geometry *geometry;
  /* The argument block, or NULL for code that suits any arguments. The places
   * of `local` arguments may not be filled in yet. */
  const void *args;
  uint32_t facts;    /* weft_launch_fact and weft_gpu_fact bits */
  uint32_t flags;    /* WEFT_GPU_TASK, or 0 */
  uint32_t gpu_arch; /* 90 for sm_90, or 0 for the CPU */
  uint32_t threads;  /* that will share the range on the CPU, or 0 if unknown */
} weft_code_request;

/* Returns a form of `kernel` that has code for the request. The result lives as
 * long as `kernel`. On failure, returns NULL and fills `message`. */
typedef const weft_kernel *(*weft_specializer)(const weft_kernel *kernel,
                                               const weft_code_request *request,
                                               char *message,
                                               size_t message_size);

/* Stands in for a kernel's `entry`, `arena_size` and `step` while its compiler
 * looks for faster code. Many threads may call it at once, and a launcher may
 * ignore it. A step of UINT32_MAX in x asks for one thread to run it all. */
typedef struct weft_tuner weft_tuner;
struct weft_tuner {
  uint64_t arena_bytes;
  void (*get_step)(weft_tuner *tuner, uint32_t step[3]);
  void (*run)(weft_tuner *tuner, const void *args,
              const weft_geometry *geometry, const weft_group_range *groups,
              void *arena);
};

/* The descriptor that an object exports as `weft_kernel_<name>`. */
struct weft_kernel {
  uint32_t version; /* WEFT_KERNEL_VERSION when it was compiled */
  uint32_t flags;   /* weft_kernel_flag bits */
  const char *name;
  const char *attributes; /* the source's kernel attributes, or "" */
  const weft_param *params;
  uint32_t param_count;
  uint32_t args_size;
  uint32_t required_local_size[3]; /* all 0 if any will do */
  uint32_t sub_group_size;
  uint64_t local_bytes;   /* declared in the kernel, per group */
  uint64_t private_bytes; /* per item */
  /* Roughly the cycles that 16 items take, or 0 if a loop leaves it open. */
  uint64_t cost;

  /* The CPU code, if there is any. `cpu_features` is what it needs beyond the
   * architecture's baseline, in LLVM's spelling: "+avx2,+fma". */
  weft_entry entry;
  uint64_t (*arena_size)(const weft_geometry *geometry);
  const char *cpu_features;

  const struct weft_gpu_code *gpu; /* the GPU code, if there is any */

  /* Set in place of the code by a compiler that makes it at launch. */
  weft_specializer specialize;
  void *specializer_data;

  /* Version 1 ends here. */

  weft_tuner *tuner; /* or NULL */
  /* The items that `entry` takes at a time from neighbouring groups, or 0. A
   * range of groups runs fastest if it holds a multiple of them. */
  uint32_t step[3];
  /* The bytes that a box of items may touch, or NULL if nothing is known. */
  const struct weft_footprint *footprint;
};

#ifdef __cplusplus
}
#endif

#endif /* WEFT_KERNEL_H */
