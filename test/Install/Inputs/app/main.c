#include "square.h"

#include <stdio.h>

int main(void) {
  int data[4] = {0, 1, 2, 3};
  weft_queue *queue;
  weft_buffer *buffer;
  if (weft_queue_create(weft_cpu_device(), 0, &queue) ||
      weft_buffer_wrap(weft_cpu_device(), data, sizeof data, &buffer) ||
      launch_square(queue, weft_range_1d(4, 0), buffer, NULL, NULL) ||
      weft_queue_finish(queue))
    return puts(weft_last_error()), 1;
  printf("%d %d %d %d\n", data[0], data[1], data[2], data[3]);
  return 0;
}
