// A hand-written kernel descriptor whose code is a C++ function.

#ifndef WEFT_TEST_RUNTIME_HOSTKERNEL_H
#define WEFT_TEST_RUNTIME_HOSTKERNEL_H

#include "weft/weft.hpp"

#include <atomic>
#include <chrono>
#include <cstring>
#include <gtest/gtest.h>
#include <thread>

// Sanitizers replace the allocator, reserve address space, and do not support
// threads in the child of a fork.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#define SKIP_IF_SANITIZED() GTEST_SKIP() << "cannot run under a sanitizer"
#else
#define SKIP_IF_SANITIZED()
#endif

/// One call of the entry.
struct Call {
  /// The argument at \p Index, not counting the kernel's hidden first one.
  template <typename T> T arg(size_t Index) const {
    T Value;
    memcpy(&Value, static_cast<const char *>(Args) + 8 * (Index + 1),
           sizeof(T));
    return Value;
  }

  /// Calls \p Body with the linear id of each group.
  template <typename Fn> void forEachGroup(Fn Body) const {
    for (uint64_t Z = Groups.begin[2]; Z != Groups.end[2]; ++Z)
      for (uint64_t Y = Groups.begin[1]; Y != Groups.end[1]; ++Y)
        for (uint64_t X = Groups.begin[0]; X != Groups.end[0]; ++X)
          Body(X + Geometry.num_groups[0] * (Y + Geometry.num_groups[1] * Z));
  }

  const void *Args;
  const weft_geometry &Geometry;
  const weft_group_range &Groups;
  char *Arena;
};

/// Its first parameter is a pointer to itself, which `over` supplies.
class HostKernel : public weft_kernel {
public:
  explicit HostKernel(std::function<void(const Call &)> Body = [](auto &) {})
      : weft_kernel{WEFT_KERNEL_VERSION, 0, "probe", ""},
        Body(std::move(Body)) {
    entry = [](const void *Args, const weft_geometry *Geometry,
               const weft_group_range *Groups, void *Arena) {
      static_cast<const Self *>(Args)->Kernel->Body(
          {Args, *Geometry, *Groups, static_cast<char *>(Arena)});
    };
    param(WEFT_PARAM_VALUE);
  }
  HostKernel(const HostKernel &) = delete;

  HostKernel &param(weft_param_kind Kind, uint32_t Flags = 0,
                    weft_scalar Scalar = WEFT_SCALAR_OTHER, uint32_t Size = 8) {
    Params.push_back({"p", "T", Kind, Flags, Scalar, 1, args_size, Size});
    params = Params.data();
    ++param_count;
    args_size += 8;
    return *this;
  }

  template <typename... Args>
  weft::Launch over(const weft::Range &Range, const Args &...Arguments) const {
    return weft::Launch(*this, Range, Self{this}, Arguments...);
  }

private:
  struct Self {
    const HostKernel *Kernel;
  };
  std::function<void(const Call &)> Body;
  std::vector<weft_param> Params;
};

inline unsigned threads() { return weft::Device().info().compute_units; }

/// Polls, and gives up only after so long that the condition will never hold.
inline bool eventually(const std::function<bool()> &Condition) {
  using namespace std::chrono;
  auto Deadline = steady_clock::now() + minutes(1);
  while (!Condition()) {
    if (steady_clock::now() > Deadline)
      return false;
    std::this_thread::sleep_for(microseconds(50));
  }
  return true;
}

inline testing::AssertionResult refuses(weft_result Code,
                                        const std::string &Message,
                                        const std::function<void()> &Action) {
  try {
    Action();
    return testing::AssertionFailure() << "it succeeded";
  } catch (const weft::Exception &E) {
    if (E.code() == Code && strstr(E.what(), Message.c_str()))
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << weft_result_name(E.code()) << ": " << E.what();
  }
}

#define EXPECT_REFUSED(Code, Message, ...)                                     \
  EXPECT_TRUE(refuses(WEFT_ERROR_##Code, Message, [&] { __VA_ARGS__; }))

#endif // WEFT_TEST_RUNTIME_HOSTKERNEL_H
