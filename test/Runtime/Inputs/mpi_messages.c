/* The program's own messages and Weft's never meet, whatever their tags. */

#include "weft/weft_mpi.h"

#include <stdio.h>

static int gather_beside_messages(MPI_Comm comm) {
  const weft_kernel kernel = {.version = WEFT_KERNEL_VERSION, .name = "none"};
  weft_mpi_part part;
  if (weft_mpi_partition(comm, weft_cpu_device(), &kernel, weft_range_1d(2, 1),
                         &part))
    return 0;
  int other = 1 - part.rank, rows[2], mine = 100 + part.rank, theirs = 0;
  rows[part.rank] = part.rank;
  rows[other] = -1;
  MPI_Request request;
  MPI_Isend(&mine, 1, MPI_INT, other, WEFT_MPI_TAG, comm, &request);
  weft_mpi_gather(&part, rows, sizeof *rows);
  MPI_Recv(&theirs, 1, MPI_INT, other, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return rows[other] == other && theirs == 100 + other;
}

static int copies, frees;

static int count_copy(MPI_Comm comm, int key, void *extra, void *in, void *out,
                      int *keep) {
  ++copies;
  *keep = 1;
  *(void **)out = in;
  return MPI_SUCCESS;
}

static int count_free(MPI_Comm comm, int key, void *value, void *extra) {
  ++frees;
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int key, right;
  MPI_Comm comm;
  MPI_Init(&argc, &argv);
  right = gather_beside_messages(MPI_COMM_WORLD);

  /* An attribute of the program's sees each duplicate come and go. */
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_create_keyval(count_copy, count_free, &key, NULL);
  MPI_Comm_set_attr(comm, key, NULL);
  for (int i = 0; i < 3; i++)
    right += gather_beside_messages(comm);
  MPI_Comm_free(&comm);
  printf("%d right, %d duplicated, %d freed\n", right, copies, frees);
  return MPI_Finalize();
}
