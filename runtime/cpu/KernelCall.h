// Calls of a kernel's entry, for plain launches and subgrids alike.

#ifndef WEFT_RUNTIME_CPU_KERNELCALL_H
#define WEFT_RUNTIME_CPU_KERNELCALL_H

#include "Launch.h"
#include "cpu/BoxJob.h"

namespace weft::rt {

/// A launch that the CPU has prepared, with the geometry that its entry sees.
struct KernelCall {
  explicit KernelCall(const Launch &L) : L(L), Geometry(L.Geometry) {}

  void run(const weft_group_range &Groups, unsigned Seat) const;
  /// Whether one thread is done with \p Groups before others could join it.
  bool isTiny(const weft_group_range &Groups) const;
  Tiling tiling(const weft_group_range &Groups, unsigned Seats) const;

  const Launch &L;
  weft_geometry Geometry;
};

/// What must follow a kernel's last group and precede its command's end.
void flushOutput(const Launch &L);

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_KERNELCALL_H
