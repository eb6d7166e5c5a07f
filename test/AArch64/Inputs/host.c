/* Runs one launch of the kernel `test` and writes its output buffer to stdout.
 * It needs no C library, so that the test needs no AArch64 system root.
 *
 * Arguments: dimensions, global size (3), local size (3), offset (3), n, bytes
 * of the `local` argument, and the launch facts to claim if they hold. */

#include "weft/kernel.h"

enum { WORDS = 1 << 14, SYS_WRITE = 64, SYS_EXIT = 93 };

extern const weft_kernel weft_kernel_test;

static _Alignas(256) uint32_t out[WORDS], in[WORDS];
static _Alignas(WEFT_ARENA_ALIGNMENT) char arena[256 << 20];

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = (char)byte;
  return to;
}

void *memcpy(void *to, const void *from, size_t size) {
  while (size--)
    ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

static long system_call(long number, long first, const void *second,
                        long third) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = (long)second, x2 __asm__("x2") = third;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

static uint64_t parse(const char *digits) {
  uint64_t value = 0;
  while (*digits)
    value = value * 10 + *digits++ - '0';
  return value;
}

static int run(char **argv) {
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
  return system_call(SYS_WRITE, 1, out, sizeof out) != sizeof out;
}

void start(char **stack) { system_call(SYS_EXIT, run(stack + 1), 0, 0); }

__asm__(".globl _start\n_start: mov x0, sp\nb start");
