#include "kernels.h"

#include <stdio.h>

int main(void) {
  double out[4];
  const float v[3] = {1, 2, 3};
  const struct {
    int scale;
    float shift;
  } f = {3, 0.5f};
  weft_queue *queue;
  weft_buffer *buffer;
  if (weft_queue_create(weft_cpu_device(), 0, &queue) ||
      weft_buffer_wrap(weft_cpu_device(), out, sizeof out, &buffer) ||
      launch_values(queue, weft_range_1d(1, 1), buffer, -7, UINT64_MAX, v, &f,
                    NULL, NULL) ||
      weft_queue_finish(queue)) {
    puts(weft_last_error());
    return 1;
  }
  printf("%g %g %g %g\n", out[0], out[1], out[2], out[3]);
  return 0;
}
