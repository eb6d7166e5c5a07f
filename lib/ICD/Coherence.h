#ifndef WEFT_ICD_COHERENCE_H
#define WEFT_ICD_COHERENCE_H

#include "Memory.h"

namespace weft::icd {

/// Knows which devices hold the current contents of each part of a buffer, so
/// that devices can work on different sub-buffers at once.
///
/// It follows the order in which commands are enqueued. A command can wait only
/// for events that exist, so that is an order in which they may run.
class Coherence {
public:
  Coherence(Memory &Root, bool HostHasContents);

  /// Makes \p Cmd wait for whatever copies bring \p Part up to date on \p On.
  void acquire(Command &Cmd, Device &On, Extent Part, Access How);

private:
  /// The devices that hold a segment, each with the copy that brings it there
  /// or null. Empty while nothing has been written.
  using Holders = std::map<Device *, std::shared_ptr<weft_event>>;
  using SegmentMap = std::map<size_t, Holders>;

  SegmentMap::iterator splitAt(size_t Offset);
  void fetch(Command &Cmd, Device &To, Extent Part, Holders &Current);

  Memory &Root;
  std::mutex Lock;
  /// By offset. The last entry only marks the buffer's end.
  SegmentMap Segments;
};

} // namespace weft::icd

#endif // WEFT_ICD_COHERENCE_H
