//===- SharedEvent.h - An event in several processes ------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_IPC_SHAREDEVENT_H
#define WEFT_LIB_CUDART_IPC_SHAREDEVENT_H

#include "../Markers.h"
#include "SharedFile.h"
#include <mutex>

namespace weft::cuda {

/// Any process may record it. Records are numbered, and a wait is for the one
/// that was the latest when the wait was asked for.
class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
public:
  /// These return null on failure.
  static std::shared_ptr<SharedEvent> create();
  static std::shared_ptr<SharedEvent> open(const SharedFile::Locator &Wanted);

  const SharedFile::Locator &getLocator() const { return File->getLocator(); }
  /// Waits first if very many records are pending.
  weft_result record(weft_queue *Queue);
  /// Gives a marker of this process for the latest record.
  weft_result getLatest(Marker &Reached);

private:
  struct Records;
  explicit SharedEvent(std::unique_ptr<SharedFile> File)
      : File(std::move(File)) {}
  static std::shared_ptr<SharedEvent> wrap(std::unique_ptr<SharedFile> File);
  Records &getRecords() const;

  const std::unique_ptr<SharedFile> File;
  std::mutex Mutex;
  /// The last record that a thread was started for, and what it completes.
  uint32_t WatchedNumber = 0;
  Marker Watched;
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_IPC_SHAREDEVENT_H
