#ifndef WEFT_ICD_COHERENCE_H
#define WEFT_ICD_COHERENCE_H

#include "Memory.h"
#include "Preparation.h"

namespace weft::icd {

/// Knows which devices hold the current contents of each part of a buffer, so
/// that devices can work on different sub-buffers at once.
///
/// It follows the order in which commands become ready, which may be far from
/// that in which they were enqueued.
class Coherence {
public:
  Coherence(Memory &Root, bool HostHasContents);

  /// Starts the next copies that bring \p Part towards \p To. Adds those that
  /// are under way to \p Pending, so nothing if all of it is there.
  weft_result fetch(Device &To, Extent Part, rt::Preparation::Events &Pending);
  /// Makes \p On the only holder of \p Part, which it is about to change.
  void claim(Device &On, Extent Part);

private:
  /// The devices that hold a segment, each with the copy that brings it there
  /// or null. Empty while nothing has been written.
  using Holders = std::map<Device *, std::shared_ptr<weft_event>>;
  using SegmentMap = std::map<size_t, Holders>;

  SegmentMap::iterator splitAt(size_t Offset);
  weft_result fetchSegment(Device &To, Extent Part, Holders &Current,
                           rt::Preparation::Events &Pending);

  Memory &Root;
  ForkSafeMutex Lock;
  /// By offset. The last entry only marks the buffer's end.
  SegmentMap Segments;
};

/// The parts of replicated buffers that one command needs before it starts.
class Demands final : public rt::Preparation {
public:
  /// \p Part is of \p Root, which is not a sub-buffer.
  void add(Memory &Root, Device &On, Extent Part, Access How) {
    if (Part.Size)
      All.push_back({&Root, &On, Part, How});
  }
  weft_result advance(Events &Pending) override;

private:
  struct Demand {
    Ref<Memory> Root;
    Device *On;
    Extent Part;
    Access How;
  };
  std::vector<Demand> All;
};

} // namespace weft::icd

#endif // WEFT_ICD_COHERENCE_H
