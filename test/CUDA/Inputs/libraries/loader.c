/* A program without CUDA that opens two parts, as Python opens extensions. */
#include "parts.h"

int main(int argc, char **argv) {
  int a = atoi(argv[1]), b = atoi(argv[2]);
  void *first, *second;
  for (int round = 0; round < 3; ++round) {
    const Part *one = openPart(a, &first), *two = openPart(b, &second);
    int *number = two->allocate();
    one->append(number, NULL, NULL);
    two->append(number, NULL, NULL);
    int calls = one->countCalls();
    one->append(number, NULL, NULL);
    dlclose(first);
    two->append(number, NULL, NULL);
    printf("%d after %d calls\n", two->take(number), calls);
    dlclose(second);
  }

  const Part *one = openPart(a, &first), *two = openPart(b, &second);
  int *number = one->allocate();
  one->spoil(number);
  two->append(number, NULL, NULL);
  printf("the other's assertion: %d\n", one->take(number));
  return argc != 3;
}
