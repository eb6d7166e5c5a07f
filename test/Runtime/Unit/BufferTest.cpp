// Buffers, and the commands that move their bytes.

#include "HostKernel.h"

#include <array>
#include <numeric>
#include <set>

using namespace weft;

TEST(Buffer, LargeOnesAreAlignedAndStaggered) {
  SKIP_IF_SANITIZED();
  std::vector<Buffer> Buffers;
  std::set<uintptr_t> PageOffsets;
  for (int I = 0; I != 4; ++I) {
    auto At = uintptr_t(Buffers.emplace_back(Device(), 4 << 20).address());
    EXPECT_EQ(At % WEFT_BUFFER_ALIGNMENT, 0u);
    PageOffsets.insert(At % 4096);
  }
  EXPECT_EQ(PageOffsets.size(), 4u);
}

TEST(Buffer, FindKnowsOnlyLiveAllocations) {
  char Host[8];
  Buffer B(Device(), 100), Wrapped(Device(), Host, sizeof(Host));
  char *Address = B.address<char>();
  EXPECT_EQ(weft_buffer_find(Address), B.get());
  EXPECT_EQ(weft_buffer_find(Address + 99), B.get());
  EXPECT_EQ(weft_buffer_find(Address + 100), nullptr);
  EXPECT_EQ(weft_buffer_find(Host), nullptr);
  B = {};
  EXPECT_EQ(weft_buffer_find(Address), nullptr);
}

TEST(Buffer, ASliceKeepsItsParentAndCallbacksRunLatestFirst) {
  static std::string Log;
  Log.clear();
  Buffer Parent(Device(), 64), Slice = Parent.slice(16, 8);
  EXPECT_EQ(Slice.address(), Parent.address<char>() + 16);
  check(weft_buffer_on_destroy(Parent.get(), [](void *) { Log += 'a'; }, {}));
  check(weft_buffer_on_destroy(Parent.get(), [](void *) { Log += 'b'; }, {}));
  Parent = {};
  EXPECT_EQ(Log, "");
  Slice = {};
  EXPECT_EQ(Log, "ba");
}

TEST(Buffer, BadSizesAreRefused) {
  EXPECT_REFUSED(INVALID_VALUE, "empty", Buffer(Device(), 0));
  EXPECT_REFUSED(INVALID_VALUE, "'memory' is null",
                 Buffer(Device(), nullptr, 8));
  EXPECT_REFUSED(OUT_OF_MEMORY, "cannot allocate", Buffer(Device(), SIZE_MAX));
  EXPECT_REFUSED(INVALID_VALUE, "not fit", Buffer(Device(), 8).slice(4, 5));
  EXPECT_REFUSED(INVALID_VALUE, "not fit",
                 Buffer(Device(), 8).slice(SIZE_MAX, 2));
}

TEST(Transfer, CopiesOfAnySizeArrive) {
  Queue Q;
  for (size_t Size : {1, 1000, 300001, 3 << 20}) {
    std::vector<uint8_t> In(Size), Out(Size);
    for (size_t I = 0; I != Size; ++I)
      In[I] = I % 251;
    Buffer A(Device(), Size), B(Device(), Size + 3);
    Q.write(A, In.data());
    Q.copy(B.at(3), A.at(), Size);
    Q.read(B.slice(3, Size), Out.data()).wait();
    EXPECT_TRUE(In == Out) << Size;
  }
}

TEST(Transfer, ARectangleLeavesItsSurroundingsAlone) {
  for (size_t Width : {3, 70000}) {
    const size_t Extent[] = {Width, 3, 2}, Row = Width + 2, Slice = 4 * Row;
    std::vector<uint8_t> In(Width * 6), Out(2 * Slice), Expected = Out;
    for (size_t I = 0; I != In.size(); ++I)
      Expected[1 + I % Width + I / Width % 3 * Row + I / Width / 3 * Slice] =
          In[I] = 1 + I % 251;
    Buffer To(Device(), Out);
    Queue Q;
    check(weft_enqueue_copy_rect(Q.get(), {To.get(), nullptr, 1, Row, Slice},
                                 weft_at_pointer(In.data()), Extent, nullptr,
                                 nullptr));
    Q.finish();
    EXPECT_TRUE(Out == Expected) << Width;
  }
}

TEST(Transfer, FillsRepeatEveryPatternSize) {
  std::array<uint8_t, 128> Pattern;
  std::iota(Pattern.begin(), Pattern.end(), 1);
  Queue Q;
  for (size_t Size = 1; Size <= 128; Size *= 2)
    for (size_t Bytes : {3 * Size, 3 * Size + (300 << 10)}) {
      std::vector<uint8_t> Out(Bytes + 2), Expected = Out;
      for (size_t I = 0; I != Bytes; ++I)
        Expected[1 + I] = Pattern[I % Size];
      check(weft_enqueue_fill(Q.get(), Buffer(Device(), Out).at(1),
                              Pattern.data(), Size, Bytes, nullptr, nullptr));
      Q.finish();
      EXPECT_TRUE(Out == Expected) << Size << ' ' << Bytes;
    }
}

TEST(Transfer, TheCpuMapsInPlace) {
  std::vector<char> Host(64);
  Buffer B(Device(), Host);
  Queue Q;
  void *View = nullptr;
  check(
      weft_enqueue_map(Q.get(), B.get(), 8, 16, WEFT_MAP_READ, &View, {}, {}));
  EXPECT_EQ(View, &Host[8]);
  EXPECT_EQ(weft_enqueue_map(Q.get(), B.get(), 8, 57, 0, &View, {}, {}),
            WEFT_ERROR_INVALID_VALUE);
}

TEST(Transfer, BadRequestsAreRefused) {
  Queue Q;
  Buffer A(Device(), 16), B(Device(), 16);
  EXPECT_REFUSED(INVALID_VALUE, "not fit", Q.copy(A.at(1), B.at(), 16));
  EXPECT_REFUSED(INVALID_VALUE, "no pointer", Q.read(A, nullptr));
  EXPECT_REFUSED(INVALID_VALUE, "pattern", Q.fill(A, std::array<char, 3>()));
  EXPECT_REFUSED(INVALID_VALUE, "divide", Q.fill(A.slice(0, 6), 1));
  auto Rect = [&](size_t RowPitch) {
    const size_t Extent[] = {4, 3, 1};
    check(weft_enqueue_copy_rect(Q.get(), {A.get(), nullptr, 0, RowPitch},
                                 B.at(), Extent, nullptr, nullptr));
  };
  Rect(6);
  EXPECT_REFUSED(INVALID_VALUE, "too small", Rect(3));
  EXPECT_REFUSED(INVALID_VALUE, "not fit", Rect(7));
  EXPECT_REFUSED(INVALID_VALUE, "not fit", Rect(size_t(1) << 63));
}
