#include "weft/weft.h"

#include <stdio.h>
#include <string.h>

extern const weft_kernel weft_kernel_spread, weft_kernel_mirror;

enum { Words = 1024, Count = 300 };
static weft_queue *queue;

static void spread(int *out, const int *in, int step, int offset) {
  for (int i = offset; i < Count; i++) {
    out[i * step] = 5;
    out[i * step] += in[i * step];
  }
}

static void mirror(int *out, const int *in, int size, int local, int offset) {
  int before[Words];
  memcpy(before, in, sizeof before);
  for (int i = 0; i < size; i++) {
    int first = i - i % local;
    int end = first + local < size ? first + local : size;
    out[offset + i] = before[offset + end - 1 - i % local];
  }
}

/* Each bit of `choice` decides one thing about the launch. */
static int is_wrong(int size, int local, int choice) {
  int mirrors = choice & 1, in_place = choice >> 1 & 1;
  int step = choice & 4 ? 2 : 1, offset = choice & 8 ? 3 : 0, count = Count;
  static int expected[2][Words];
  weft_buffer *buffers[2];
  int *data[2];
  for (int b = 0; b < 2; b++) {
    if (weft_buffer_create(weft_cpu_device(), sizeof expected[b], &buffers[b]))
      return 1;
    data[b] = weft_buffer_address(buffers[b]);
    for (int i = 0; i < Words; i++)
      data[b][i] = expected[b][i] = 7 * i + b;
  }
  if (mirrors)
    mirror(expected[0], expected[!in_place], size, local, offset);
  else
    spread(expected[0], expected[!in_place], step, offset);

  weft_arg args[] = {
      weft_pointer_arg(data[0]), weft_pointer_arg(data[!in_place]),
      weft_value_arg(&step, sizeof step), weft_value_arg(&count, sizeof count)};
  weft_launch launch = {mirrors ? &weft_kernel_mirror : &weft_kernel_spread,
                        args, 4, weft_range_1d(size, local)};
  launch.range.offset[0] = offset;
  int wrong = weft_enqueue_launch(queue, &launch, NULL, NULL) ||
              weft_queue_finish(queue) ||
              memcmp(data[0], expected[0], sizeof expected[0]) != 0;
  weft_buffer_release(buffers[0]);
  weft_buffer_release(buffers[1]);
  return wrong;
}

int main(void) {
  static const int sizes[] = {1, 2, 3, 15, 16, 40, 64, 96, 100};
  static const int locals[] = {1, 4, 32};
  int launches = 0, wrong = 0;
  if (weft_queue_create(weft_cpu_device(), 0, &queue))
    return 1;
  for (int s = 0; s < 9; s++)
    for (int l = 0; l < 3; l++)
      for (int choice = 0; choice < 16; choice++, launches++)
        wrong += is_wrong(sizes[s], locals[l], choice);
  printf("%d of %d launches were wrong\n", wrong, launches);
  return 0;
}
