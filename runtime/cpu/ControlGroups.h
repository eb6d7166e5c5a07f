// The limits that a container or a batch system sets on this process.

#ifndef WEFT_RUNTIME_CPU_CONTROLGROUPS_H
#define WEFT_RUNTIME_CPU_CONTROLGROUPS_H

#include <cstdint>
#include <string>

namespace weft::rt {

/// Of version 1 or 2. Each limit is the least among the process's own group and
/// those that enclose it.
struct ControlGroups {
  static constexpr uint64_t NoLimit = UINT64_MAX;

  /// The CPUs' worth of time, rounded up.
  uint64_t cpus() const;
  uint64_t memoryBytes() const;

  /// The file that names the process's groups, and where they are mounted.
  std::string Membership = "/proc/self/cgroup", Mount = "/sys/fs/cgroup";
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_CONTROLGROUPS_H
