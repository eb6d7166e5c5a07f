/* Runs some groups of the kernel `test`, one at a time, and prints how far the
 * last one's prefetches lie ahead of its own elements. */

#include "weft/kernel.h"
#include <stdio.h>
#include <string.h>

enum { ITEMS = 64, EACH = 15, PER_GROUP = ITEMS * EACH, GROUPS = 64 };

extern const weft_kernel weft_kernel_test;

static int in[GROUPS * PER_GROUP], out[GROUPS * PER_GROUP];
static _Alignas(WEFT_ARENA_ALIGNMENT) char arena[1 << 20];
/* The lowest address that a group has prefetched to read, and to write. */
static uintptr_t lowest[2];

void note_prefetch(void *address, int writes, int locality, int is_data) {
  if ((uintptr_t)address < lowest[writes])
    lowest[writes] = (uintptr_t)address;
}

static double groups_ahead(uintptr_t prefetched, const int *own) {
  return (double)(intptr_t)(prefetched - (uintptr_t)own) /
         (sizeof(int) * PER_GROUP);
}

static void run_every(uint64_t stride) {
  weft_geometry geometry = {.work_dim = 1,
                            .global_size = {(uint64_t)GROUPS * ITEMS, 1, 1},
                            .local_size = {ITEMS, 1, 1},
                            .num_groups = {GROUPS, 1, 1}};
  _Alignas(16) const void *args[] = {out, in};
  memset(out, 0, sizeof out);
  size_t first = 0;
  for (uint64_t group = 0; group < GROUPS; group += stride) {
    lowest[0] = lowest[1] = UINTPTR_MAX;
    weft_group_range range = {{group, 0, 0}, {group + 1, 1, 1}};
    weft_kernel_test.entry(args, &geometry, &range, arena);
    first = group * PER_GROUP;
  }
  int is_right = 1;
  for (size_t i = first; i < first + PER_GROUP; i++)
    is_right &=
        out[i] == in[i + EACH - 1 - 2 * (i % EACH)] * (int)(i % EACH + 1);
  printf("every %d: reads %.1f groups ahead, writes %.1f groups ahead, %s\n",
         (int)stride, groups_ahead(lowest[0], in + first),
         groups_ahead(lowest[1], out + first), is_right ? "right" : "wrong");
}

int main(void) {
  for (int i = 0; i < GROUPS * PER_GROUP; i++)
    in[i] = i;
  memset(arena, 0xa5, sizeof arena);
  run_every(3);
  run_every(1);
  run_every(2);
  return 0;
}
