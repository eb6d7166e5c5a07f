/* What host.c and the kernels need of a C library, so that the test needs no
 * AArch64 system root. */

#include <stddef.h>

enum { SYS_WRITE = 64, SYS_EXIT = 93, SYS_MPROTECT = 226 };

int main(int argc, char **argv);

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = (char)byte;
  return to;
}

void *memcpy(void *to, const void *from, size_t size) {
  while (size--)
    ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

static long system_call(long number, long first, long second, long third) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

long write(int file, const void *data, size_t size) {
  return system_call(SYS_WRITE, file, (long)data, (long)size);
}

int mprotect(void *start, size_t size, int access) {
  return (int)system_call(SYS_MPROTECT, (long)start, (long)size, access);
}

void start(char **stack) {
  system_call(SYS_EXIT, main(*(int *)stack, stack + 1), 0, 0);
}

__asm__(".globl _start\n_start: mov x0, sp\nb start");
