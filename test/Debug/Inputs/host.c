/* Launches rotate_left on 16 items, into a buffer of argv[1] elements. */

#include "weft/weft.h"

#include <stdlib.h>

extern const weft_kernel weft_kernel_rotate_left;

int main(int argc, char **argv) {
  int *out = calloc(atoi(argv[1]), sizeof *out), factor = 10;
  weft_arg args[] = {weft_pointer_arg(out),
                     weft_value_arg(&factor, sizeof factor)};
  weft_launch launch = {&weft_kernel_rotate_left, args, 2,
                        weft_range_1d(16, 8)};
  weft_queue *queue = NULL;
  int failed = weft_queue_create(weft_cpu_device(), 0, &queue) ||
               weft_enqueue_launch(queue, &launch, NULL, NULL) ||
               weft_queue_finish(queue) || out[0] != 11;
  weft_queue_release(queue);
  free(out);
  return failed;
}
