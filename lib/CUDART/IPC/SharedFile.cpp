//===- SharedFile.cpp - Memory that other processes can map ---------------===//

#include "SharedFile.h"
#include <fcntl.h>
#include <string>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace weft::cuda;

SharedFile::SharedFile(int Descriptor) {
  Own.Process = getpid();
  Own.Descriptor = Descriptor;
}

SharedFile::~SharedFile() {
  if (Data)
    munmap(Data, Own.Size);
  if (Own.Descriptor >= 0)
    close(Own.Descriptor);
}

bool SharedFile::map() {
  struct stat Status;
  if (fstat(Own.Descriptor, &Status) != 0)
    return false;
  Own.Device = Status.st_dev;
  Own.Inode = Status.st_ino;
  Own.Size = Status.st_size;
  void *Address = mmap(nullptr, Own.Size, PROT_READ | PROT_WRITE, MAP_SHARED,
                       Own.Descriptor, 0);
  if (Address != MAP_FAILED)
    Data = static_cast<char *>(Address);
  return Data;
}

bool SharedFile::mapOver(void *Address) const {
  return mmap(Address, Own.Size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
              Own.Descriptor, 0) != MAP_FAILED;
}

std::unique_ptr<SharedFile> SharedFile::create(size_t Size) {
  std::unique_ptr<SharedFile> File(
      new SharedFile(memfd_create("weft-ipc", MFD_CLOEXEC)));
  if (ftruncate(File->Own.Descriptor, off_t(Size)) != 0 || !File->map())
    return nullptr;
  return File;
}

std::unique_ptr<SharedFile> SharedFile::open(const Locator &Wanted) {
  std::string Path = "/proc/" + std::to_string(Wanted.Process) + "/fd/" +
                     std::to_string(Wanted.Descriptor);
  // Merely opening some other file, such as a device, could have an effect.
  struct stat Status;
  if (stat(Path.c_str(), &Status) != 0 || Status.st_dev != Wanted.Device ||
      Status.st_ino != Wanted.Inode)
    return nullptr;
  std::unique_ptr<SharedFile> File(
      new SharedFile(::open(Path.c_str(), O_RDWR | O_CLOEXEC)));
  if (!File->map() || File->Own.Inode != Wanted.Inode ||
      File->Own.Size != Wanted.Size)
    return nullptr;
  return File;
}
