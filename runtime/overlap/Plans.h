// Keeps the plans of windows, which can take as long to make as to run.

#ifndef WEFT_RUNTIME_OVERLAP_PLANS_H
#define WEFT_RUNTIME_OVERLAP_PLANS_H

#include "overlap/Window.h"

#include <list>

namespace weft::rt {

/// The latest plans of one queue, since programs repeat their launches.
class WindowPlans {
public:
  /// None of \p Next may be one that runsAlone(). The plan lasts until the next
  /// call.
  const WindowPlan &get(Launches Next);

private:
  struct Entry {
    /// All that the plan depends on.
    std::vector<uint64_t> Key;
    bool EndsByItself;
    WindowPlan Plan;
  };
  /// The latest first.
  std::list<Entry> Plans;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_PLANS_H
