/* The binary interface between a kernel with WEFT_KERNEL_CHECKED and the
 * runtime. As in kernel.h, a later version may only append to it. */

#ifndef WEFT_CHECK_H
#define WEFT_CHECK_H

#include <stdint.h>

typedef enum weft_check_flag {
  WEFT_CHECK_WRITE = 1,
  WEFT_CHECK_ATOMIC = 2,
  /* The access orders those of its sub-group, as `volatile` does in CUDA. */
  WEFT_CHECK_LOCK_STEP = 4,
  /* The barrier need not be reached by items that have returned, as in CUDA. */
  WEFT_CHECK_RETURNS_ARRIVE = 8,
  /* The write is of a scalar, whose bits are passed along. */
  WEFT_CHECK_VALUE = 16
} weft_check_flag;

/* An access or a barrier in a kernel. Each has one, at a fixed address. */
typedef struct weft_check_site {
  const char *location; /* "k.cl:7:12", or "" */
  const char *callers;  /* "k.cl:20:3, k.cl:31:5", innermost first, or "" */
  uint32_t flags;       /* weft_check_flag bits */
  /* Every access of the kernel to local memory covers whole, aligned units of
   * 2^unit_shift bytes. */
  uint32_t unit_shift;
} weft_check_site;

/* Where a pointer lies in its allocation. One of unknown size has the offset
 * 2^62, plus the address's low four bits, and the size 2^63, so that all near
 * it is in bounds. */
typedef struct weft_check_bounds {
  uint64_t offset, size;
} weft_check_bounds;

/* `item` is a linear local id, and `object` reads like "buffer 'out'". A call
 * may abandon the group, in which case it does not return. */
typedef struct weft_checker weft_checker;
struct weft_checker {
  /* One for each parameter. Only those of pointers mean anything. */
  const weft_check_bounds *params;
  /* The two halves of the bounds of a pointer that was read from memory. */
  uint64_t (*find_offset)(const void *pointer);
  uint64_t (*find_size)(const void *pointer);

  /* Called in place of the access. */
  void (*out_of_bounds)(weft_checker *checker, const weft_check_site *site,
                        uint64_t item, const char *object, uint64_t offset,
                        uint64_t bytes, uint64_t object_size);
  /* Called before the access. `value` goes with WEFT_CHECK_VALUE. */
  void (*access_local)(weft_checker *checker, const weft_check_site *site,
                       uint64_t item, const char *object, uint64_t offset,
                       uint64_t bytes, const void *address, uint64_t value);
  /* Called before and after a barrier. */
  void (*arrive)(weft_checker *checker, const weft_check_site *site,
                 uint64_t item);
  void (*depart)(weft_checker *checker, uint64_t item);
  void (*sub_group_barrier)(weft_checker *checker, uint64_t item);
  /* Called in place of an access that is not aligned as its type must be. */
  void (*misaligned)(weft_checker *checker, const weft_check_site *site,
                     uint64_t item, const char *object, uint64_t offset,
                     uint64_t bytes, uint64_t alignment);
  /* Called before an access outside an image. A size of 0 is no dimension. */
  void (*outside_image)(weft_checker *checker, const weft_check_site *site,
                        uint64_t item, const char *object, double x, double y,
                        double z, uint32_t width, uint32_t height,
                        uint32_t depth);

  /* For each access of the kernel's footprint, what the group may touch. The
   * offsets are those of `params`. */
  const weft_check_bounds *claims;
  /* Called before an access that its claim does not hold. */
  void (*beyond_footprint)(weft_checker *checker, const weft_check_site *site,
                           uint64_t item, const char *object, uint64_t offset,
                           uint64_t bytes);
};

#endif /* WEFT_CHECK_H */
