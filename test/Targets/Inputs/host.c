/* Runs one launch of the kernel `test` and writes its output buffer to stdout.
 * Any access to the memory around a buffer is a fault.
 *
 * Arguments: dimensions, global size (3), local size (3), offset (3), n, bytes
 * of the `local` argument, and the launch facts to claim if they hold. */

#include "weft/kernel.h"

enum { WORDS = 1 << 14, BYTES = 4 * WORDS, NO_ACCESS = 0 };

/* There may be no C library to declare these. */
long write(int file, const void *data, size_t size);
int mprotect(void *start, size_t size, int access);

extern const weft_kernel weft_kernel_test;

static _Alignas(BYTES) uint32_t memory[5][WORDS];
static _Alignas(WEFT_ARENA_ALIGNMENT) char arena[256 << 20];

static uint64_t parse(const char *digits) {
  uint64_t value = 0;
  while (*digits)
    value = value * 10 + *digits++ - '0';
  return value;
}

int main(int argc, char **argv) {
  uint32_t *out = memory[1], *in = memory[3];
  for (int i = 0; i < 5; i += 2)
    if (mprotect(memory[i], BYTES, NO_ACCESS))
      return 1;

  weft_geometry geometry = {.work_dim = parse(argv[1]),
                            .facts = parse(argv[13])};
  weft_group_range groups = {};
  for (int d = 0; d < 3; d++) {
    uint64_t size = geometry.global_size[d] = parse(argv[2 + d]);
    uint64_t local = geometry.local_size[d] = parse(argv[5 + d]);
    uint64_t offset = geometry.global_offset[d] = parse(argv[8 + d]);
    groups.end[d] = geometry.num_groups[d] = (size + local - 1) / local;
    if (size % local)
      geometry.facts &= ~WEFT_FACT_WHOLE_GROUPS;
    if (offset)
      geometry.facts &= ~WEFT_FACT_ZERO_OFFSET;
    if (offset + size > 0x7fff0000)
      geometry.facts &= ~WEFT_FACT_SMALL_IDS;
  }
  uint64_t scratch =
      (weft_kernel_test.arena_size(&geometry) + WEFT_LOCAL_ALIGNMENT - 1) &
      -(uint64_t)WEFT_LOCAL_ALIGNMENT;
  geometry.dynamic_local_offset = scratch + parse(argv[12]);
  if (geometry.dynamic_local_offset > sizeof arena)
    return 1;

  for (uint32_t i = 0; i < WORDS; i++) {
    uint32_t x = (i + 1) * 2654435761u;
    in[i] = x ^ x >> 15;
  }
  _Alignas(16) const uint64_t args[] = {(uintptr_t)out, (uintptr_t)in,
                                        parse(argv[11]), scratch};
  weft_kernel_test.entry(args, &geometry, &groups, arena);
  return write(1, out, BYTES) != BYTES;
}
