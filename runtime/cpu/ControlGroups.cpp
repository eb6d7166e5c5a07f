#include "cpu/ControlGroups.h"
#include "Arithmetic.h"
#include "cpu/SystemFiles.h"

#include <cinttypes>

using namespace weft::rt;

static uint64_t cpusOf(const std::string &Folder) {
  std::string Text = readHead(Folder + "/cpu.max");
  if (Text.empty()) // version 1
    Text = readHead(Folder + "/cpu.cfs_quota_us") +
           readHead(Folder + "/cpu.cfs_period_us");
  long Quota, Period;
  if (sscanf(Text.c_str(), "%ld %ld", &Quota, &Period) != 2 || Quota <= 0 ||
      Period <= 0)
    return ControlGroups::NoLimit;
  return divideCeil(Quota, Period);
}

static uint64_t memoryOf(const std::string &Folder) {
  std::string Text = readHead(Folder + "/memory.max");
  if (Text.empty()) // version 1
    Text = readHead(Folder + "/memory.limit_in_bytes");
  int64_t Bytes;
  return sscanf(Text.c_str(), "%" SCNd64, &Bytes) == 1 && Bytes > 0
             ? Bytes
             : ControlGroups::NoLimit;
}

static uint64_t leastLimit(const ControlGroups &Groups, const std::string &Kind,
                           uint64_t (*LimitOf)(const std::string &Folder)) {
  uint64_t Least = ControlGroups::NoLimit;
  // Version 1 has a dozen lines, each with a path.
  std::string Lines = readHead(Groups.Membership, 64 << 10);
  for (std::string_view Rest = Lines; !Rest.empty();) {
    std::string_view Path = takeUntil(Rest, '\n');
    takeUntil(Path, ':');
    std::string Controllers(takeUntil(Path, ':'));
    if (!Controllers.empty() &&
        (',' + Controllers + ',').find(',' + Kind + ',') == std::string::npos)
      continue;
    // A container may have its own group mounted as the root.
    for (std::string Folder = Groups.Mount + '/' + Controllers;;
         Folder += '/' + std::string(takeUntil(Path, '/'))) {
      Least = std::min(Least, LimitOf(Folder));
      if (Path.empty())
        break;
    }
  }
  return Least;
}

uint64_t ControlGroups::cpus() const {
  return leastLimit(*this, "cpu", cpusOf);
}

uint64_t ControlGroups::memoryBytes() const {
  return leastLimit(*this, "memory", memoryOf);
}
