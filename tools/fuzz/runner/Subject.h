// A program as one of Weft's builds compiles it. This includes nothing of LLVM,
// so that the runner for GPUs works on a machine that has none.

#ifndef WEFT_FUZZ_SUBJECT_H
#define WEFT_FUZZ_SUBJECT_H

#include "weft/weft.h"

#include <memory>
#include <string>
#include <vector>

namespace weft::fuzz {

struct Request {
  std::string Kernel;
  weft_range Range;
  uint32_t N;
  int32_t M;
  /// Whether the first two arguments are one buffer.
  bool Aliased;
};

class Subject {
public:
  virtual ~Subject() = default;
  virtual unsigned getSubGroupSize(const Request &R) = 0;
  /// Runs \p Launch, which lacks its kernel, to its end. Returns why it could
  /// not, or nothing.
  virtual std::string run(const Request &R, weft_launch Launch) = 0;
};

/// Each runner has its own modes, and defines this for them.
std::unique_ptr<Subject> createSubject(const std::string &Mode,
                                       const std::string &Path,
                                       const std::vector<std::string> &Options);

/// Ends the runner as hung once it has used this much more processor time. A
/// busy machine is thus not taken for a hang.
void limitTime(int Seconds);

/// Ends the runner.
[[noreturn]] void fail(const std::string &Message);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_SUBJECT_H
