#include "weft/weft.h"

#include <stdio.h>

extern const weft_kernel weft_kernel_reverse;

int main(void) {
  int data[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  weft_arg args[] = {weft_pointer_arg(data), weft_local_arg(5 * sizeof(int))};
  weft_launch launch = {&weft_kernel_reverse, args, 2, weft_range_1d(10, 5)};
  weft_queue *queue;
  if (weft_queue_create(weft_cpu_device(), 0, &queue) ||
      weft_enqueue_launch(queue, &launch, NULL, NULL) ||
      weft_queue_finish(queue))
    puts(weft_last_error());
  else
    for (int i = 0; i < 10; i++)
      printf("%d ", data[i]);
  return 0;
}
