#include <weft/gpu_code.h>

#include <stdio.h>

enum { N = 100000 };
static int sum[N], terms[N];

int main(void) {
  for (const weft_gpu_code *code = weft_kernel_add.gpu; code; code = code->next)
    printf("%s sm_%u mapping %u tile %u\n", code->entry, code->arch,
           code->mapping, code->tile[0]);

  for (uint32_t index = 0; index < weft_device_count(); index++) {
    for (int i = 0; i < N; i++)
      sum[i] = terms[i] = i;
    weft_device *device;
    weft_queue *queue;
    weft_buffer *a, *b;
    void *mapped;
    /* The second launch, whose buffers overlap, needs the general code. */
    if (weft_device_get(index, &device) ||
        weft_queue_create(device, 0, &queue) ||
        weft_buffer_wrap(device, sum, sizeof sum, &a) ||
        weft_buffer_wrap(device, terms, sizeof terms, &b) ||
        launch_add(queue, weft_range_1d(N, 80), a, b, NULL, NULL) ||
        launch_add(queue, weft_range_1d(N, 80), a, a, NULL, NULL) ||
        weft_enqueue_map(queue, a, 0, sizeof sum, WEFT_MAP_READ, &mapped, NULL,
                         NULL) ||
        weft_queue_finish(queue))
      return puts(weft_last_error());
    int wrong = 0;
    for (int i = 0; i < N; i++)
      wrong += sum[i] != 4 * i;
    printf("device %u: %d wrong\n", index, wrong);
  }
  return 0;
}
