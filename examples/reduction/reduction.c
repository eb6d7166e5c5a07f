/* Sums a vector with local memory and barriers. Unlike the other examples, it
 * compiles its kernel while it runs, through libweft-compiler.so, and copies
 * its data to the device and back. */

#include <stdio.h>
#include <stdlib.h>
#include <weft/compiler.h>
#include <weft/weft.h>

enum { N = 1000000, GROUP = 256 };

#define CHECK(call)                                                            \
  do {                                                                         \
    if ((call) != WEFT_SUCCESS) {                                              \
      fprintf(stderr, "%s: %s\n", #call, weft_last_error());                   \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

int main(void) {
  static const char text[] = "#include \"" KERNEL_FILE "\"";
  const weft_source source = {NULL, text, sizeof text - 1};
  weft_program *program = weft_program_build(&source, NULL, 0);
  fputs(weft_program_log(program), stderr);
  if (weft_program_get_status(program) != WEFT_PROGRAM_OK)
    return 1;

  static int values[N];
  int n = N, total = 0, expected = 0;
  for (int i = 0; i < N; i++)
    expected += values[i] = i % 1000;

  weft_queue *queue;
  weft_buffer *input, *output;
  CHECK(weft_queue_create(weft_cpu_device(), 0, &queue));
  CHECK(weft_buffer_create(weft_cpu_device(), sizeof values, &input));
  CHECK(weft_buffer_create(weft_cpu_device(), sizeof total, &output));

  const weft_arg args[] = {weft_buffer_arg(output), weft_buffer_arg(input),
                           weft_value_arg(&n, sizeof n),
                           weft_local_arg(GROUP * sizeof(int))};
  const weft_launch launch = {
      .kernel = weft_program_find_kernel(program, "sum"),
      .args = args,
      .arg_count = 4,
      .range = weft_range_1d((N + GROUP - 1) / GROUP * GROUP, GROUP)};

  /* The queue is in order, so only the end needs waiting for. */
  CHECK(weft_enqueue_copy(queue, weft_in_buffer(input, 0),
                          weft_at_pointer(values), sizeof values, NULL, NULL));
  CHECK(weft_enqueue_fill(queue, weft_in_buffer(output, 0), &total,
                          sizeof total, sizeof total, NULL, NULL));
  CHECK(weft_enqueue_launch(queue, &launch, NULL, NULL));
  CHECK(weft_enqueue_copy(queue, weft_at_pointer(&total),
                          weft_in_buffer(output, 0), sizeof total, NULL, NULL));
  CHECK(weft_queue_finish(queue));
  printf("the sum is %d, and should be %d\n", total, expected);

  weft_buffer_release(input);
  weft_buffer_release(output);
  weft_queue_release(queue);
  weft_program_release(program);
  return total != expected;
}
