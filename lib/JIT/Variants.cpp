//===- Variants.cpp - The forms in which one kernel is compiled -----------===//

#include "weft/JIT/Variants.h"

using namespace llvm;
using namespace weft;

const weft_kernel *Variants::find(const LaunchShape &Shape) const {
  for (const auto &[Known, Kernel] : ArrayRef(Entries).take_front(Count))
    if (Known == Shape)
      return Kernel;
  return nullptr;
}

Expected<const weft_kernel *> Variants::findOrAdd(const LaunchShape &Shape,
                                                  Compiler Compile) {
  std::lock_guard Lock(Mutex);
  LaunchShape Allowed = Count < Limit ? Shape : LaunchShape();
  if (const weft_kernel *Kernel = find(Allowed))
    return Kernel;
  Expected<const weft_kernel *> Kernel = Compile(Allowed);
  if (Kernel) {
    Entries[Count] = {Allowed, *Kernel};
    ++Count;
  }
  return Kernel;
}

Expected<const weft_kernel *> Variants::getGeneric(Compiler Compile) {
  if (const weft_kernel *Kernel = find({}))
    return Kernel;
  return findOrAdd({}, Compile);
}

Expected<const weft_kernel *> Variants::get(const weft_geometry &Geometry,
                                            Compiler Compile) {
  const uint64_t *Local = Geometry.local_size, *Global = Geometry.global_size;
  LaunchShape Shape = {
      Size3{unsigned(Local[0]), unsigned(Local[1]), unsigned(Local[2])},
      Geometry.facts};
  if (const weft_kernel *Kernel = find(Shape))
    return Kernel;
  if (Count >= EagerLimit) {
    // The launch that passes the mark is most likely of the busiest shape.
    uint64_t Items = Global[0] * Global[1] * Global[2];
    if (Count >= Limit || (GenericItems += Items) < ItemsPerCompilation)
      return getGeneric(Compile);
    GenericItems = 0;
  }
  return findOrAdd(Shape, Compile);
}
