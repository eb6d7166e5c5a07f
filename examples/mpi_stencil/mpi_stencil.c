/* Shares a stencil among MPI ranks, which exchange halos after each step.
 *
 *   mpirun -n 3 mpi_stencil [rows [reach]]
 *
 * At the end each rank gathers the grid and compares it with one that it has
 * computed alone. */

#include "smooth.h"
#include "weft/weft_mpi.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 200, STEPS = 20 };

static void fail(const char *message) {
  fprintf(stderr, "error: %s\n", message);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void check(weft_result result) {
  if (result != WEFT_SUCCESS)
    fail(weft_last_error());
}

/* Runs the steps with the ranks of `comm`, and gives each the whole result. */
static weft_buffer *simulate(MPI_Comm comm, int height, int reach) {
  const int width = WIDTH;
  const size_t row_bytes = WIDTH * sizeof(uint32_t);
  const weft_range range = {
      2, {(WIDTH + 15) / 16 * 16, (height + 3) / 4 * 4}, {16, 4}, {0}};
  weft_device *cpu = weft_cpu_device();
  weft_mpi_part part;
  check(weft_mpi_partition(comm, cpu, &weft_kernel_smooth, range, &part));

  weft_queue *queue;
  weft_buffer *grids[2];
  check(weft_queue_create(cpu, 0, &queue));
  for (int i = 0; i < 2; i++) {
    check(weft_buffer_create(cpu, range.global[1] * row_bytes, &grids[i]));
    memset(weft_buffer_address(grids[i]), 0, weft_buffer_size(grids[i]));
  }
  uint32_t *start = weft_buffer_address(grids[0]);
  for (uint64_t i = part.rows.begin * WIDTH; i < part.rows.end * WIDTH; i++)
    start[i] = (uint32_t)(i * i % 65521);

  for (int step = 0; step < STEPS; step++) {
    weft_buffer *in = grids[step % 2], *out = grids[(step + 1) % 2];
    weft_mpi_exchange_halos(&part, weft_buffer_address(in), row_bytes, reach);
    const weft_arg args[] = {weft_buffer_arg(out), weft_buffer_arg(in),
                             weft_value_arg(&width, sizeof width),
                             weft_value_arg(&height, sizeof height),
                             weft_value_arg(&reach, sizeof reach)};
    weft_launch launch = {&weft_kernel_smooth, args, 5};
    check(weft_mpi_enqueue_launch(queue, &part, launch, NULL, NULL));
    check(weft_queue_finish(queue));
  }
  weft_buffer *result = grids[STEPS % 2];
  weft_mpi_gather(&part, weft_buffer_address(result), row_bytes);
  weft_buffer_release(grids[(STEPS + 1) % 2]);
  weft_queue_release(queue);
  return result;
}

int main(int argc, char **argv) {
  int rank, threading;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int height = argc > 1 ? atoi(argv[1]) : 250;
  int reach = argc > 2 ? atoi(argv[2]) : 1;
  if (height < 1 || height > 1000000 || reach < 0 || reach > height)
    fail("usage: mpi_stencil [rows [reach]]");

  weft_buffer *shared = simulate(MPI_COMM_WORLD, height, reach);
  weft_buffer *alone = simulate(MPI_COMM_SELF, height, reach);
  const uint32_t *cells = weft_buffer_address(shared);
  if (memcmp(cells, weft_buffer_address(alone), sizeof *cells * WIDTH * height))
    fail("the ranks together and one rank alone disagree");

  uint32_t checksum = 0;
  for (int i = 0; i < WIDTH * height; i++)
    checksum = checksum * 31 + cells[i];
  if (rank == 0)
    printf("%d steps over %dx%d cells: checksum %08x\n", STEPS, WIDTH, height,
           checksum);
  weft_buffer_release(shared);
  weft_buffer_release(alone);
  return MPI_Finalize();
}
