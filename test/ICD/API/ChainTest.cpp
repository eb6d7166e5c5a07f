/// \file
/// Callbacks that each lead to the next, far more often than a stack has room.

#include "Session.h"

namespace {
class ChainTest : public Session {
protected:
  /// Notes a link. Returns whether the chain should go on.
  bool link() {
    static thread_local char *Top;
    auto *Here = static_cast<char *>(__builtin_frame_address(0));
    Top = std::max(Top, Here);
    if (Top - Here > 512 << 10) {
      TooDeep = true;
      return false;
    }
    return ++Links < Length;
  }
  void TearDown() override {
    while (Links < Length && !TooDeep)
      std::this_thread::yield();
    EXPECT_FALSE(TooDeep);
  }

  /// Static, since the last callback may outlast the test.
  static inline std::atomic<int> Links, Length;
  static inline std::atomic<bool> TooDeep;

  void SetUp() override {
    Session::SetUp();
    Links = 0;
    Length = 10000;
    TooDeep = false;
  }

public:
  static void nextLaunch(cl_event, cl_int, void *Erased) {
    auto &Self = *static_cast<ChainTest *>(Erased);
    if (Self.link())
      EXPECT_CL(clSetEventCallback(launch(Self.Q, Self.Add, 1), CL_COMPLETE,
                                   nextLaunch, Erased));
  }
  static void nextUserEvent(cl_event, cl_int, void *Erased) {
    auto &Self = *static_cast<ChainTest *>(Erased);
    if (!Self.link())
      return;
    Event Next = Self.makeUserEvent();
    EXPECT_CL(clSetEventCallback(Next, CL_COMPLETE, nextUserEvent, Erased));
    EXPECT_CL(clSetUserEventStatus(Next, CL_COMPLETE));
  }
  static void nextBuffer(cl_mem, void *Erased) {
    auto &Self = *static_cast<ChainTest *>(Erased);
    if (Self.link())
      EXPECT_CL(clSetMemObjectDestructorCallback(Self.makeBuffer({0}),
                                                 nextBuffer, Erased));
  }
  static void nextContext(cl_context, void *Erased) {
    auto &Self = *static_cast<ChainTest *>(Erased);
    if (Self.link())
      EXPECT_CL(clSetContextDestructorCallback(Self.makeContext(), nextContext,
                                               Erased));
  }
  static void nextBuild(cl_program P, void *Erased) {
    if (static_cast<ChainTest *>(Erased)->link())
      EXPECT_EQ(clBuildProgram(P, 0, nullptr, "-odd", nextBuild, Erased),
                CL_INVALID_BUILD_OPTIONS);
  }

  Kernel Add;
};
} // namespace

TEST_F(ChainTest, Launches) {
  Buffer B = makeBuffer({0});
  Add = makeKernel(AddSource);
  setArgs(Add, B, 1);
  nextLaunch(nullptr, 0, this);
  TearDown();
  EXPECT_EQ(read(B), Ints{Length - 1});
}

TEST_F(ChainTest, UserEvents) { nextUserEvent(nullptr, 0, this); }
TEST_F(ChainTest, BufferDestructors) { nextBuffer(nullptr, this); }
TEST_F(ChainTest, ContextDestructors) { nextContext(nullptr, this); }
TEST_F(ChainTest, Builds) { nextBuild(makeProgram(""), this); }
