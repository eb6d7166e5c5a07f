/* The interface of libweft-compiler.so: from source text to kernels that the
 * runtime launches.
 *
 * Building a program makes no machine code. Each kernel's `specialize` does so
 * at launch, for that launch's geometry and device, and keeps the result in
 * memory and in the disk cache.
 *
 * Every function may be called from many threads. A program never changes once
 * it is made, and all that it hands out lives until it is released. */

#ifndef WEFT_COMPILER_H
#define WEFT_COMPILER_H

#include "weft/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The language that the compiler accepts, as space-separated names. These are
 * macros so that a device can be described without loading the compiler. */
#define WEFT_OPENCL_C_EXTENSIONS                                               \
  "cl_khr_byte_addressable_store cl_khr_fp64 "                                 \
  "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "     \
  "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "       \
  "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "                   \
  "cl_khr_subgroups cl_khr_subgroup_ballot cl_khr_subgroup_shuffle "           \
  "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_extended_types "           \
  "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_non_uniform_arithmetic "   \
  "cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate "                   \
  "cl_khr_extended_bit_ops cl_khr_3d_image_writes cl_khr_depth_images "        \
  "cl_khr_image2d_from_buffer cl_khr_fp16"
#define WEFT_OPENCL_C_FEATURES                                                 \
  "__opencl_c_int64 __opencl_c_fp64 __opencl_c_atomic_order_acq_rel "          \
  "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "            \
  "__opencl_c_atomic_scope_all_devices __opencl_c_generic_address_space "      \
  "__opencl_c_program_scope_global_variables __opencl_c_subgroups "            \
  "__opencl_c_work_group_collective_functions __opencl_c_images "              \
  "__opencl_c_read_write_images __opencl_c_3d_image_writes"
/* The one of those features that a GPU lacks. */
#define WEFT_OPENCL_C_CPU_FEATURE "__opencl_c_program_scope_global_variables"

#pragma GCC visibility push(default)

typedef struct weft_program weft_program;

typedef enum weft_program_status {
  WEFT_PROGRAM_OK = 0,
  /* An error in the source, or in linking. */
  WEFT_PROGRAM_FAILED = 1,
  WEFT_PROGRAM_INVALID_OPTIONS = 2,
  /* Damaged, not a program, or from a later release. */
  WEFT_PROGRAM_INVALID_BINARY = 3,
  /* The same call may succeed once the process has more room. */
  WEFT_PROGRAM_OUT_OF_MEMORY = 4
} weft_program_status;

typedef enum weft_program_kind {
  WEFT_PROGRAM_NONE = 0, /* its status is not WEFT_PROGRAM_OK */
  WEFT_PROGRAM_OBJECT = 1,
  WEFT_PROGRAM_LIBRARY = 2,
  WEFT_PROGRAM_EXECUTABLE = 3 /* the only kind that has kernels */
} weft_program_kind;

/* A file in memory. `text` need not end in a null. */
typedef struct weft_source {
  const char *name; /* for diagnostics and #include; NULL for "<source>" */
  const char *text;
  size_t size;
} weft_source;

/* Each of the next six functions returns a new program, even on failure: its
 * status and log then say what went wrong. They copy what they need.
 *
 * `options` are OpenCL's build options, or NULL. `gpu_arch` is the device that
 * the program is for: 0 for the CPU, or 90 for sm_90. */

/* OpenCL C or SPIR-V to an executable. The option -weft-constant=ID=VALUE sets
 * a specialization constant. */
weft_program *weft_program_build(const weft_source *source, const char *options,
                                 uint32_t gpu_arch);

/* The same to an object. #include finds `headers` by their names. */
weft_program *weft_program_compile(const weft_source *source,
                                   const weft_source *headers,
                                   size_t header_count, const char *options,
                                   uint32_t gpu_arch);

/* Objects and libraries to an executable, or with the option -create-library to
 * a library. */
weft_program *weft_program_link(const weft_program *const *inputs,
                                size_t input_count, const char *options,
                                uint32_t gpu_arch);

/* What weft_program_binary gave, to a program of the same kind. */
weft_program *weft_program_load_binary(const void *binary, size_t size,
                                       uint32_t gpu_arch);

/* A program of any kind to an executable with variables of its own, as
 * clBuildProgram does with a binary. */
weft_program *weft_program_rebuild(const weft_program *program,
                                   const char *options, uint32_t gpu_arch);

/* LLVM IR, as bitcode or text, that was made for NVPTX, SPIR or this machine,
 * to an executable. */
weft_program *weft_program_load_ir(const void *ir, size_t size,
                                   const char *options, uint32_t gpu_arch);

/* The bytes in a SPIR-V module's specialization constant `id`, or 0 if it has
 * none such. */
size_t weft_program_constant_size(const void *spirv, size_t size, uint32_t id);

/* No launch of the program's kernels may be unfinished. Accepts NULL. */
void weft_program_release(weft_program *program);

weft_program_status weft_program_get_status(const weft_program *program);
weft_program_kind weft_program_get_kind(const weft_program *program);

/* Errors and warnings. Empty after a clean build. */
const char *weft_program_log(const weft_program *program);

/* A versioned and checksummed form of the program that loads in any process, on
 * any device, and in later releases. NULL, with a size of 0, after a failure.
 */
const void *weft_program_binary(const weft_program *program, size_t *size);

/* The kernels, in the source's order. Each has `specialize` set and no code.
 * The last two return NULL if there is no such kernel. */
size_t weft_program_kernel_count(const weft_program *program);
const weft_kernel *weft_program_kernel(const weft_program *program,
                                       size_t index);
const weft_kernel *weft_program_find_kernel(const weft_program *program,
                                            const char *name);

/* The total size of the writable program-scope variables. A program has one
 * copy of them, which all forms of all of its kernels share. */
size_t weft_program_variable_bytes(const weft_program *program);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* WEFT_COMPILER_H */
