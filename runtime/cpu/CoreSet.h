// An affinity mask of whatever size the kernel uses. A cpu_set_t is too small
// where more than 1,024 CPUs are possible.

#ifndef WEFT_RUNTIME_CPU_CORESET_H
#define WEFT_RUNTIME_CPU_CORESET_H

#include <sched.h>
#include <vector>

namespace weft::rt {

class CoreSet {
public:
  /// The cores that \p Thread may use, or the caller if that is 0. Empty if the
  /// system does not say.
  static CoreSet of(pid_t Thread);

  unsigned count() const { return CPU_COUNT_S(bytes(), data()); }
  void add(const CoreSet &Other);
  void remove(int Core) { CPU_CLR_S(Core, bytes(), Parts.data()); }
  /// Confines the calling thread to these. Returns whether it could.
  bool apply() const { return sched_setaffinity(0, bytes(), data()) == 0; }

  size_t bytes() const { return Parts.size() * sizeof(cpu_set_t); }
  const cpu_set_t *data() const { return Parts.data(); }

private:
  std::vector<cpu_set_t> Parts;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_CORESET_H
