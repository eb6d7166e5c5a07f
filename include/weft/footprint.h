/* A kernel's footprint: the bytes that a box of its work-items may read and
 * write. As in kernel.h, a later version may only append to this interface.
 *
 * It is a short program in interval arithmetic. Each term gives a set of
 * integers modulo 2^bits, which holds all that some value of the kernel can be
 * in the box. Whatever takes an empty set gives one, unless it says otherwise.
 */

#ifndef WEFT_FOOTPRINT_H
#define WEFT_FOOTPRINT_H

#include <stdint.h>

/* a, b and c are a term's operands. */
typedef enum weft_term_op {
  WEFT_TERM_ANY = 0,
  WEFT_TERM_CONSTANT, /* a + 2^32 * b */
  WEFT_TERM_ARGUMENT, /* what lies at offset a of the argument block */

  /* As the work-item functions, in dimension a. */
  WEFT_TERM_LOCAL_ID,
  WEFT_TERM_GLOBAL_ID,
  WEFT_TERM_GROUP_ID,
  WEFT_TERM_LOCAL_SIZE,
  WEFT_TERM_ENQUEUED_LOCAL_SIZE,
  WEFT_TERM_GLOBAL_SIZE,
  WEFT_TERM_GLOBAL_OFFSET,
  WEFT_TERM_NUM_GROUPS,

  /* From here on, operands are the indices of earlier terms. */
  WEFT_TERM_CAST, /* a, extended or truncated */

  WEFT_TERM_ADD,
  WEFT_TERM_SUBTRACT,
  WEFT_TERM_MULTIPLY,
  WEFT_TERM_DIVIDE,
  WEFT_TERM_REMAINDER,
  WEFT_TERM_SHIFT_LEFT,
  WEFT_TERM_SHIFT_RIGHT,
  WEFT_TERM_AND,
  WEFT_TERM_OR,
  WEFT_TERM_XOR,

  WEFT_TERM_UNION, /* of a and b, either of which may be empty */
  WEFT_TERM_WHEN,  /* a, unless b is empty */
  /* Those of a that stand in the relation to some of b. */
  WEFT_TERM_IF_LESS,
  WEFT_TERM_IF_AT_MOST,
  WEFT_TERM_IF_GREATER,
  WEFT_TERM_IF_AT_LEAST,
  WEFT_TERM_IF_EQUAL,
  WEFT_TERM_IF_UNEQUAL,
  /* What a counter from a is before it meets b, which does not change. */
  WEFT_TERM_COUNT_TO,

  /* A variable starts at a, and has b added for as long as the sum is in c. */
  WEFT_TERM_LATER, /* the sums that it takes */
  WEFT_TERM_TRIPS  /* how many of them it has taken; never empty */
} weft_term_op;

typedef struct weft_term {
  uint8_t op;        /* weft_term_op */
  uint8_t bits;      /* of the result: 1 to 64 */
  uint8_t is_signed; /* how it reads its operands, where that matters */
  uint8_t reserved;
  uint32_t operands[3];
} weft_term;

typedef enum weft_access_flag {
  WEFT_ACCESS_WRITES = 1,
  /* The offset depends on something that the terms cannot follow, such as what
   * memory holds, so its bound may be far too wide. */
  WEFT_ACCESS_INDIRECT = 2
} weft_access_flag;

typedef struct weft_access {
  uint32_t param;  /* a pointer to global or constant memory */
  uint32_t flags;  /* weft_access_flag bits */
  uint32_t offset; /* the term that gives the bytes from the pointer */
  uint32_t bytes;
} weft_access;

typedef enum weft_footprint_flag {
  /* The kernel does more than its accesses say, or something outside it could
   * tell when it runs. No part of it may overlap another launch. */
  WEFT_FOOTPRINT_RUNS_ALONE = 1,
  /* It reads variables of the program, to which another kernel could be given
   * a pointer. */
  WEFT_FOOTPRINT_READS_VARIABLES = 2
} weft_footprint_flag;

/* The terms follow this in memory, and then the accesses. */
typedef struct weft_footprint {
  uint32_t flags; /* weft_footprint_flag bits */
  uint32_t term_count;
  uint32_t access_count;
  uint32_t reserved;
} weft_footprint;

#endif /* WEFT_FOOTPRINT_H */
