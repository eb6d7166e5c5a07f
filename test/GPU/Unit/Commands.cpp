#include "OnGpu.h"

#include <future>

using Commands = OnGpu;
using CommandsDeathTest = OnGpu;

TEST_F(Commands, FillTakesAnyPattern) {
  for (uint32_t Length : {1, 2, 8, 32}) {
    Words Pattern = generate(Length, [](uint32_t I) { return 0x01020304 + I; });
    weft_buffer *Buffer = upload(Words(1024, 7));
    EXPECT_OK(weft_enqueue_fill(Queue, weft_in_buffer(Buffer, 128),
                                Pattern.data(), Length * 4, 7 * 128, nullptr,
                                nullptr));
    EXPECT_EQ(download(Buffer), generate(1024, [&](uint32_t I) {
                return I >= 32 && I < 256 ? Pattern[I % Length] : 7;
              }));
  }
}

TEST_F(Commands, RectanglesKeepTheirPitches) {
  weft_place From = weft_in_buffer(upload(generate(1000, std::identity())), 4);
  From.row_pitch = 40;
  From.slice_pitch = 400;
  Words Read(8);
  const size_t Extent[3] = {8, 2, 2};
  EXPECT_OK(weft_enqueue_copy_rect(Queue, weft_at_pointer(Read.data()), From,
                                   Extent, nullptr, nullptr));
  EXPECT_OK(weft_queue_finish(Queue));
  EXPECT_EQ(Read, (Words{1, 2, 11, 12, 101, 102, 111, 112}));
}

TEST_F(Commands, AnAllocationMayFail) {
  weft_buffer *Buffer = nullptr;
  EXPECT_EQ(weft_buffer_create(Device, Info->memory_bytes, &Buffer),
            WEFT_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(download(upload({5})), Words{5});
}

TEST_F(Commands, WorkEndsThoughNobodyWaits) {
  weft_event *Event = nullptr;
  EXPECT_OK(launch(kernel("kernel void k(global int *p) { *p = 1; }"),
                   weft_range_1d(1, 1), {weft_buffer_arg(upload({0}))},
                   &Event));
  std::promise<int32_t> Ended;
  EXPECT_OK(weft_event_on_status(
      Event, WEFT_COMPLETE,
      [](weft_event *, int32_t Status, void *Data) {
        static_cast<std::promise<int32_t> *>(Data)->set_value(Status);
      },
      &Ended));
  EXPECT_EQ(Ended.get_future().get(), WEFT_COMPLETE);
  weft_event_release(Event);
}

TEST_F(CommandsDeathTest, AFaultReachesTheEvent) {
  // A fault loses the context, so it has a process of its own.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto Fault = [&] {
    weft_event *Event = nullptr;
    launch(kernel("kernel void k(global int *p) { p[4] = 1; }"),
           weft_range_1d(1, 1), {weft_buffer_arg(nullptr)}, &Event);
    weft_result Result = weft_wait(&Event, 1);
    fputs(weft_last_error(), stderr);
    _Exit(-Result);
  };
  EXPECT_EXIT(Fault(), testing::ExitedWithCode(-WEFT_ERROR_DEVICE),
              "illegal memory access");
}
