/* Adds two vectors through the C interface. weft_add_kernels compiles
 * vector_add.cl, and writes the header that has launch_add and launch_add_16.
 */

#include "vector_add.h"

#include <stdio.h>
#include <stdlib.h>

enum { N = 1000003 };
static float a[N], b[N], sum[N];

static void check(weft_result result) {
  if (result != WEFT_SUCCESS) {
    fprintf(stderr, "error: %s\n", weft_last_error());
    exit(1);
  }
}

/* The CPU works on the caller's memory in place. */
static weft_buffer *wrap(float *vector) {
  weft_buffer *buffer;
  check(
      weft_buffer_wrap(weft_cpu_device(), vector, N * sizeof(float), &buffer));
  return buffer;
}

static int count_wrong(const char *kernel) {
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    wrong += sum[i] != a[i] + b[i];
    sum[i] = -1;
  }
  printf("%s: %d of %d sums are wrong\n", kernel, wrong, N);
  return wrong;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    a[i] = (float)i;
    b[i] = 0.5f * (float)(i % 100);
  }
  weft_queue *queue;
  check(weft_queue_create(weft_cpu_device(), 0, &queue));
  weft_buffer *out = wrap(sum), *left = wrap(a), *right = wrap(b);

  /* The range is a whole number of groups of 128. */
  weft_range range = weft_range_1d((N + 127) / 128 * 128, 128);
  check(launch_add(queue, range, out, left, right, N, NULL, NULL));
  check(weft_queue_finish(queue));
  int wrong = count_wrong("add");

  /* A local size of 0 leaves the choice to the runtime. */
  range = weft_range_1d((N + 15) / 16, 0);
  check(launch_add_16(queue, range, out, left, right, N, NULL, NULL));
  check(weft_queue_finish(queue));
  wrong += count_wrong("add_16");

  weft_buffer_release(out);
  weft_buffer_release(left);
  weft_buffer_release(right);
  weft_queue_release(queue);
  return wrong != 0;
}
