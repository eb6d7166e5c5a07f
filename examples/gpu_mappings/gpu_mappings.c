/* Runs one kernel on a GPU in each work mapping, checks the result and prints
 * the times. The kernel is compiled at run time, with another option each time.
 *
 *   gpu_mappings [LOCAL_SIZE]
 */

#include <weft/compiler.h>
#include <weft/weft.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1 << 27, RUNS = 10 };
static const size_t bytes = N * sizeof(float);

static const char text[] =
    "kernel void add(global float *c, global const float *a,\n"
    "                global const float *b) {\n"
    "  size_t i = get_global_id(0);\n"
    "  c[i] = a[i] + b[i];\n"
    "}\n";

static void fail(const char *message) {
  fprintf(stderr, "error: %s\n", message);
  exit(1);
}

static void check(weft_result result) {
  if (result != WEFT_SUCCESS)
    fail(weft_last_error());
}

static double milliseconds(weft_event *event) {
  weft_event_times times;
  check(weft_wait(&event, 1));
  check(weft_event_get_times(event, &times));
  weft_event_release(event);
  return (double)(times.ended - times.started) / 1e6;
}

static void copy(weft_queue *queue, weft_place to, weft_place from) {
  check(weft_enqueue_copy(queue, to, from, bytes, NULL, NULL));
  check(weft_queue_finish(queue));
}

/* The least time of several launches. */
static double time_mapping(weft_queue *queue, const char *mapping,
                           weft_buffer *const buffers[3], uint64_t local) {
  char options[64];
  snprintf(options, sizeof options, "-weft-mapping=%s", mapping);
  weft_source source = {"add.cl", text, strlen(text)};
  weft_program *program = weft_program_build(
      &source, options,
      weft_device_get_info(weft_queue_device(queue))->gpu_arch);
  if (weft_program_get_status(program) != WEFT_PROGRAM_OK)
    fail(weft_program_log(program));

  weft_arg args[] = {weft_buffer_arg(buffers[0]), weft_buffer_arg(buffers[1]),
                     weft_buffer_arg(buffers[2])};
  weft_launch launch = {.kernel = weft_program_kernel(program, 0),
                        .args = args,
                        .arg_count = 3,
                        .range = weft_range_1d(N, local)};
  double best = 0;
  for (int run = 0; run < RUNS; run++) {
    weft_event *event;
    check(weft_enqueue_launch(queue, &launch, NULL, &event));
    double time = milliseconds(event);
    best = run == 0 || time < best ? time : best;
  }
  weft_program_release(program);
  return best;
}

int main(int argc, char **argv) {
  uint64_t local = argc > 1 ? strtoull(argv[1], NULL, 10) : 128;
  weft_device *gpu;
  check(weft_device_get(1, &gpu));
  weft_queue *queue;
  check(weft_queue_create(gpu, WEFT_QUEUE_PROFILING, &queue));

  float *host = malloc(bytes);
  if (!host)
    fail("out of memory");
  weft_buffer *buffers[3];
  for (int k = 0; k < 3; k++) {
    for (int i = 0; i < N; i++)
      host[i] = (float)(k * (i % 1000));
    check(weft_buffer_create(gpu, bytes, &buffers[k]));
    copy(queue, weft_in_buffer(buffers[k], 0), weft_at_pointer(host));
  }

  printf("Adding %d floats on %s\n", N, weft_device_get_info(gpu)->name);
  const char *mappings[] = {"direct", "grid-stride", "chunked", "hybrid",
                            "auto"};
  for (size_t m = 0; m < sizeof mappings / sizeof *mappings; m++) {
    const float unset = -1;
    check(weft_enqueue_fill(queue, weft_in_buffer(buffers[0], 0), &unset,
                            sizeof unset, bytes, NULL, NULL));
    double time = time_mapping(queue, mappings[m], buffers, local);
    copy(queue, weft_at_pointer(host), weft_in_buffer(buffers[0], 0));
    for (int i = 0; i < N; i++)
      if (host[i] != (float)(3 * (i % 1000)))
        fail("a sum is wrong");
    printf("%-12s %7.3f ms %6.0f GB/s\n", mappings[m], time,
           3 * (double)bytes / time / 1e6);
  }

  for (int k = 0; k < 3; k++)
    weft_buffer_release(buffers[k]);
  weft_queue_release(queue);
  free(host);
  return 0;
}
