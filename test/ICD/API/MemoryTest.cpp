#include "Session.h"

#include <set>

using MemoryTest = Session;

TEST_F(MemoryTest, BadCreationsAreRefused) {
  int Word;
  auto Error = [&](cl_mem_flags Flags, size_t Size, void *Host) {
    return errorOf(clCreateBuffer, Ctx, Flags, Size, Host);
  };
  EXPECT_EQ(Error(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(Error(0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(Error(0, 4, &Word), CL_INVALID_HOST_PTR);
  EXPECT_EQ(Error(CL_MEM_USE_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_EQ(Error(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &Word),
            CL_INVALID_VALUE);
  EXPECT_EQ(Error(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(MemoryTest, HostPointerIsUsedInPlace) {
  Ints Host = iota(64);
  Buffer B = create(clCreateBuffer, Ctx, CL_MEM_USE_HOST_PTR, 256, Host.data());
  Kernel Add = makeKernel(AddSource);
  setArgs(Add, B, 100);
  ASSERT_CL(wait(launch(Q, Add, 64)));
  EXPECT_EQ(Host[63], 163);

  void *Mapped = create(clEnqueueMapBuffer, Q, B, CL_TRUE, CL_MAP_READ, 8, 16,
                        0, nullptr, nullptr);
  EXPECT_EQ(Mapped, &Host[2]);
  EXPECT_EQ(query<cl_uint>(clGetMemObjectInfo, B, CL_MEM_MAP_COUNT), 1u);
  EXPECT_CL(clEnqueueUnmapMemObject(Q, B, Mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueUnmapMemObject(Q, B, Mapped, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(MemoryTest, SubBufferSharesAndOutlivesItsParent) {
  Buffer Whole = makeBuffer(iota(64));
  Buffer Part = makePart(Whole, 128, 8);
  const int Pattern = -1;
  ASSERT_CL(
      clEnqueueFillBuffer(Q, Part, &Pattern, 4, 4, 4, 0, nullptr, nullptr));
  EXPECT_EQ(read(Whole)[33], -1);
  Whole.reset();
  EXPECT_EQ(read(Part), Ints({32, -1}));
}

TEST_F(MemoryTest, SubBufferCannotWidenAccess) {
  Buffer Whole = makeBuffer(iota(64), CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
  auto Error = [&](cl_mem_flags Flags, cl_buffer_region Region) {
    return errorOf(clCreateSubBuffer, Whole, Flags,
                   CL_BUFFER_CREATE_TYPE_REGION, &Region);
  };
  EXPECT_EQ(Error(CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(Error(CL_MEM_HOST_READ_ONLY, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(Error(0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(Error(0, {128, SIZE_MAX}), CL_INVALID_VALUE);
  int Word;
  EXPECT_EQ(clEnqueueReadBuffer(Q, makePart(Whole, 0, 4), CL_TRUE, 0, 4, &Word,
                                0, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(MemoryTest, EmptyTransfersDoNothing) {
  Buffer B = makeBuffer({1});
  int Word = 2;
  EXPECT_CL(
      clEnqueueWriteBuffer(Q, B, CL_TRUE, 4, 0, &Word, 0, nullptr, nullptr));
  EXPECT_CL(clEnqueueCopyBuffer(Q, B, B, 0, 0, 0, 0, nullptr, nullptr));
  EXPECT_CL(clEnqueueFillBuffer(Q, B, &Word, 4, 0, 0, 0, nullptr, nullptr));
  EXPECT_EQ(read(B), Ints{1});
}

TEST_F(MemoryTest, OffsetsThatWrapAreRefused) {
  Buffer B = makeBuffer(iota(4));
  int Words[4];
  EXPECT_EQ(clEnqueueReadBuffer(Q, B, CL_TRUE, SIZE_MAX - 3, 8, Words, 0,
                                nullptr, nullptr),
            CL_INVALID_VALUE);
  const size_t Zero[3] = {}, Far[] = {0, SIZE_MAX / 4 + 1, 0},
               Region[] = {4, 1, 1};
  EXPECT_EQ(clEnqueueReadBufferRect(Q, B, CL_TRUE, Far, Zero, Region, 0, 0, 0,
                                    0, Words, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(MemoryTest, CopyBetweenSubBuffersSeesOverlap) {
  Buffer Whole = makeBuffer(iota(128));
  Buffer Low = makePart(Whole, 0, 256), High = makePart(Whole, 128, 256);
  EXPECT_EQ(clEnqueueCopyBuffer(Q, Low, High, 0, 0, 132, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  EXPECT_CL(clEnqueueCopyBuffer(Q, Low, High, 0, 0, 128, 0, nullptr, nullptr));
  EXPECT_EQ(read(Whole)[63], 31);
}

TEST_F(MemoryTest, RectangleIsReadWithBothPitches) {
  Buffer Grid = makeBuffer(iota(64)); // 4 by 4 by 4
  const size_t From[] = {4, 1, 2}, To[] = {4, 0, 0}, Region[] = {8, 2, 2};
  Ints Host(12, -1);
  ASSERT_CL(clEnqueueReadBufferRect(Q, Grid, CL_TRUE, From, To, Region, 16, 64,
                                    12, 0, Host.data(), 0, nullptr, nullptr));
  EXPECT_EQ(Host, Ints({-1, 37, 38, -1, 41, 42, -1, 53, 54, -1, 57, 58}));
}

TEST_F(MemoryTest, RectanglesOverlapOnlyIfTheyShareAByte) {
  constexpr size_t RowPitch = 7, SlicePitch = 28, Source = 70;
  const size_t Region[] = {3, 2, 2}, From[] = {Source, 0, 0};
  auto BytesFrom = [&](size_t Start) {
    std::set<size_t> Bytes;
    for (size_t I = 0; I < 12; ++I)
      Bytes.insert(Start + I % 3 + I / 3 % 2 * RowPitch + I / 6 * SlicePitch);
    return Bytes;
  };
  Buffer B = makeBuffer(iota(64));
  for (size_t Start = 0; Start < 2 * Source; ++Start) {
    std::set<size_t> Both = BytesFrom(Source);
    Both.merge(BytesFrom(Start));
    const size_t To[] = {Start, 0, 0};
    EXPECT_EQ(clEnqueueCopyBufferRect(Q, B, B, From, To, Region, RowPitch,
                                      SlicePitch, RowPitch, SlicePitch, 0,
                                      nullptr, nullptr),
              Both.size() < 24 ? CL_MEM_COPY_OVERLAP : CL_SUCCESS)
        << Start;
  }
}

TEST_F(MemoryTest, DestructorsWaitForCommandsAndRunLatestFirst) {
  static std::atomic<int> Order;
  Order = 0;
  Buffer B = makeBuffer(iota(4));
  ASSERT_CL(clSetMemObjectDestructorCallback(
      B, [](cl_mem, void *) { Order = Order * 10 + 1; }, nullptr));
  ASSERT_CL(clSetMemObjectDestructorCallback(
      B, [](cl_mem, void *) { Order = Order * 10 + 2; }, nullptr));
  Event Gate = makeUserEvent();
  cl_event WaitList = Gate;
  Ints Host(4);
  ASSERT_CL(clEnqueueReadBuffer(Q, B, CL_FALSE, 0, 16, Host.data(), 1,
                                &WaitList, nullptr));
  B.reset();
  EXPECT_EQ(Order, 0);
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  ASSERT_CL(clFinish(Q));
  EXPECT_EQ(Host, iota(4));
  awaitValue(Order, 21);
}

TEST_F(MemoryTest, KernelFollowsSharedPointers) {
  struct Node {
    Node *Next;
    cl_long Value;
  };
  auto *Nodes = static_cast<Node *>(
      clSVMAlloc(Ctx, CL_MEM_SVM_FINE_GRAIN_BUFFER, 3 * sizeof(Node), 4096));
  ASSERT_NE(Nodes, nullptr);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(Nodes) % 4096, 0u);
  Nodes[0] = {nullptr, 1};
  Nodes[1] = {&Nodes[2], 20};
  Nodes[2] = {&Nodes[0], 300};
  Kernel Sum = makeKernel(R"(
    typedef struct Node { global struct Node *next; long value; } Node;
    kernel void sum(global Node *head) {
      for (global Node *n = head->next; n; n = n->next)
        head->value += n->value;
    })",
                          "-cl-std=CL3.0");
  ASSERT_CL(clSetKernelArgSVMPointer(Sum, 0, &Nodes[1]));
  ASSERT_CL(wait(launch(Q, Sum, 1)));
  EXPECT_EQ(Nodes[1].Value, 321);
  clSVMFree(Ctx, Nodes);
}

TEST_F(MemoryTest, BufferMustFitItsSharedMemory) {
  auto *Shared = static_cast<char *>(clSVMAlloc(Ctx, 0, 256, 0));
  EXPECT_EQ(
      errorOf(clCreateBuffer, Ctx, CL_MEM_USE_HOST_PTR, 129, Shared + 128),
      CL_INVALID_BUFFER_SIZE);
  Buffer B =
      create(clCreateBuffer, Ctx, CL_MEM_USE_HOST_PTR, 128, Shared + 128);
  EXPECT_TRUE(query<cl_bool>(clGetMemObjectInfo, B, CL_MEM_USES_SVM_POINTER));
  B.reset();
  clSVMFree(Ctx, Shared);
}

TEST_F(MemoryTest, SharedMemoryIsFreedInQueueOrder) {
  void *Shared = clSVMAlloc(Ctx, 0, 16, 0);
  const int Pattern = 7;
  Ints Host(4);
  ASSERT_CL(
      clEnqueueSVMMemFill(Q, Shared, &Pattern, 4, 16, 0, nullptr, nullptr));
  ASSERT_CL(clEnqueueSVMMemcpy(Q, CL_FALSE, Host.data(), Shared, 16, 0, nullptr,
                               nullptr));
  ASSERT_CL(
      clEnqueueSVMFree(Q, 1, &Shared, nullptr, nullptr, 0, nullptr, nullptr));
  ASSERT_CL(clFinish(Q));
  EXPECT_EQ(Host, Ints(4, 7));
  const void *Freed = Shared;
  EXPECT_EQ(
      clEnqueueSVMMigrateMem(Q, 1, &Freed, nullptr, 0, 0, nullptr, nullptr),
      CL_INVALID_VALUE);
}

TEST_F(MemoryTest, ASlicePitchIsAMultipleOfTheRowPitch) {
  Buffer B = makeBuffer(iota(64));
  const size_t Zero[3] = {}, Region[] = {4, 2, 2};
  Ints Host(64);
  for (auto [InBuffer, InHost] : {std::pair(20, 24), std::pair(24, 20)})
    EXPECT_EQ(clEnqueueReadBufferRect(Q, B, CL_TRUE, Zero, Zero, Region, 8,
                                      InBuffer, 8, InHost, Host.data(), 0,
                                      nullptr, nullptr),
              CL_INVALID_VALUE);
}

TEST_F(MemoryTest, NoByteIsMappedTwiceForWriting) {
  Buffer Whole = makeBuffer(iota(128));
  Buffer Upper = makePart(Whole, 256, 256);
  auto Map = [&](cl_mem B, cl_map_flags Flags, size_t Offset) {
    cl_int Error;
    clEnqueueMapBuffer(Q, B, CL_TRUE, Flags, Offset, 8, 0, nullptr, nullptr,
                       &Error);
    return Error;
  };
  void *First = create(clEnqueueMapBuffer, Q, Upper, CL_TRUE, CL_MAP_WRITE, 0,
                       8, 0, nullptr, nullptr);
  EXPECT_EQ(Map(Upper, CL_MAP_WRITE_INVALIDATE_REGION, 7),
            CL_INVALID_OPERATION);
  EXPECT_EQ(Map(Whole, CL_MAP_WRITE, 249), CL_INVALID_OPERATION);
  EXPECT_CL(Map(Whole, CL_MAP_WRITE, 248));
  EXPECT_CL(Map(Whole, CL_MAP_READ, 0));
  EXPECT_CL(Map(Whole, CL_MAP_READ, 0));
  EXPECT_EQ(clEnqueueUnmapMemObject(Q, Whole, First, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  ASSERT_CL(clEnqueueUnmapMemObject(Q, Upper, First, 0, nullptr, nullptr));
  EXPECT_CL(Map(Whole, CL_MAP_WRITE, 256));
}

TEST_F(MemoryTest, SmallBuffersStartAsZeros) {
  for (int Round = 0; Round < 20; ++Round) {
    makeBuffer(Ints(133, -1));
    Buffer Fresh = create(clCreateBuffer, Ctx, 0, 133 * sizeof(int), nullptr);
    EXPECT_EQ(read(Fresh), Ints(133));
  }
}
