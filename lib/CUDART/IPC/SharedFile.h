//===- SharedFile.h - Memory that other processes can map -------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_IPC_SHAREDFILE_H
#define WEFT_LIB_CUDART_IPC_SHAREDFILE_H

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weft::cuda {

/// A file in memory. It has no name, so nothing is left behind however its
/// processes end. Others of the same user open it through /proc.
class SharedFile {
public:
  /// Valid in any process, for as long as the object that gave it lives.
  struct Locator {
    int32_t Process, Descriptor;
    /// Tell the file from one that has since taken its descriptor.
    uint64_t Device, Inode;
    uint64_t Size;
  };

  /// These return null on failure. A new file is all zeros.
  static std::unique_ptr<SharedFile> create(size_t Size);
  static std::unique_ptr<SharedFile> open(const Locator &Wanted);
  SharedFile(const SharedFile &) = delete;
  ~SharedFile();

  const Locator &getLocator() const { return Own; }
  /// The whole file, mapped.
  char *data() const { return Data; }
  /// Maps it a second time, in place of the pages at \p Address.
  bool mapOver(void *Address) const;

private:
  explicit SharedFile(int Descriptor);
  bool map();

  Locator Own = {};
  char *Data = nullptr;
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_IPC_SHAREDFILE_H
