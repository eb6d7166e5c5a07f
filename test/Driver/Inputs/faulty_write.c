/* Preloaded, this lets only half of each write to a file through. With
 * FAULT=kill it then kills the process, and otherwise the disk seems full. */

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int fd, const void *data, size_t size) {
  if (fd <= STDERR_FILENO)
    return syscall(SYS_write, fd, data, size);
  ssize_t written = syscall(SYS_write, fd, data, size / 2);
  if (!strcmp(getenv("FAULT"), "kill"))
    raise(SIGKILL);
  return written;
}
