/* What each build of part.cu exports, as part1, part2 and so on. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Part {
  const int *atLoad;
  int (*countCalls)(void);
  int *(*allocate)(void);
  int (*append)(int *number, void *stream, void *event);
  /* Frees the number, and returns it or a negated error. */
  int (*take)(int *number);
  /* Makes the next append fail its assertion. */
  void (*spoil)(int *number);
} Part;

static inline const Part *openPart(int digit, void **handle) {
  char path[32], name[32];
  snprintf(path, sizeof(path), "./libpart%d.so", digit);
  snprintf(name, sizeof(name), "part%d", digit);
  if (!(*handle = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
    puts(dlerror());
    exit(1);
  }
  return (const Part *)dlsym(*handle, name);
}
