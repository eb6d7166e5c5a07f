#ifndef WEFT_ICD_EVENT_H
#define WEFT_ICD_EVENT_H

#include "Queue.h"

namespace weft::icd {

class Event : public Object<Event, _cl_event, CL_INVALID_EVENT>,
              public Counted<Event> {
public:
  Event(Context &Ctx, Queue *Origin, cl_command_type Type)
      : Ctx(&Ctx), Origin(Origin), Type(Type) {}
  ~Event();

  /// What OpenCL calls the runtime's \p Status of this event.
  cl_int translate(int32_t Status) const;

  const Ref<Context> Ctx;
  /// Null for a user event.
  const Ref<Queue> Origin;
  const cl_command_type Type;
  /// Set before the program gets the handle.
  EventPtr Runtime;
};

/// The runtime's events behind \p Handles, all of which must be of \p Ctx.
/// Fails with \p InvalidHandle if one is not an event.
std::vector<weft_event *> unwrapEvents(const Context &Ctx, cl_uint Count,
                                       const cl_event *Handles,
                                       cl_int InvalidHandle);

} // namespace weft::icd

#endif // WEFT_ICD_EVENT_H
