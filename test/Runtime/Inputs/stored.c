#include <stdio.h>
#include <weft/weft.h>

extern const weft_kernel weft_kernel_stored;

int main(void) {
  const weft_kernel *kernel = &weft_kernel_stored;
  printf("version %u of %s(", kernel->version, kernel->name);
  for (uint32_t i = 0; i < kernel->param_count; ++i)
    printf("%s %s;", kernel->params[i].type_name, kernel->params[i].name);
  printf(")\n");

  int out[8], in[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  short scale[2] = {10, 100};
  weft_arg args[] = {weft_pointer_arg(out), weft_pointer_arg(in),
                     weft_local_arg(4 * sizeof(int)),
                     weft_value_arg(scale, sizeof scale)};
  weft_launch launch = {kernel, args, 4, {1, {8}, {4}, {2}}};
  weft_queue *queue;
  if (weft_queue_create(weft_cpu_device(), 0, &queue) ||
      weft_enqueue_launch(queue, &launch, NULL, NULL) ||
      weft_queue_finish(queue)) {
    puts(weft_last_error());
    return 1;
  }
  for (int i = 0; i < 8; ++i)
    printf("%d ", out[i]);
  weft_queue_release(queue);
}
