// The fixture of the tests that need a GPU. They skip without one.

#ifndef WEFT_TEST_GPU_ONGPU_H
#define WEFT_TEST_GPU_ONGPU_H

#include "weft/compiler.h"
#include "weft/weft.h"

#include <gtest/gtest.h>
#include <utility>

#define EXPECT_OK(Call) EXPECT_EQ(Call, WEFT_SUCCESS) << weft_last_error()

inline const char *const Mappings[] = {"auto", "direct", "grid-stride",
                                       "chunked", "hybrid"};

class OnGpu : public testing::Test {
protected:
  using Words = std::vector<uint32_t>;

  void SetUp() override {
    if (weft_device_get(1, &Device) != WEFT_SUCCESS)
      GTEST_SKIP() << weft_last_error();
    Info = weft_device_get_info(Device);
    EXPECT_OK(weft_queue_create(Device, 0, &Queue));
  }

  void TearDown() override {
    if (Queue) {
      EXPECT_OK(weft_queue_finish(Queue));
    }
    weft_queue_release(Queue);
    releaseBuffers();
    releasePrograms();
  }

  void releaseBuffers() {
    for (weft_buffer *Buffer : std::exchange(Buffers, {}))
      weft_buffer_release(Buffer);
  }

  void releasePrograms() {
    for (weft_program *Program : std::exchange(Programs, {}))
      weft_program_release(Program);
  }

  weft_program *build(const std::string &Text,
                      const std::string &Mapping = "auto") {
    weft_source Source = {nullptr, Text.data(), Text.size()};
    std::string Options = "-cl-std=CL3.0 -weft-mapping=" + Mapping;
    return Programs.emplace_back(
        weft_program_build(&Source, Options.c_str(), Info->gpu_arch));
  }

  const weft_kernel *kernel(const std::string &Text,
                            const std::string &Mapping = "auto") {
    weft_program *Program = build(Text, Mapping);
    EXPECT_STREQ(weft_program_log(Program), "");
    return weft_program_kernel(Program, 0);
  }

  weft_buffer *upload(const Words &Values) {
    weft_buffer *Buffer = nullptr;
    EXPECT_OK(weft_buffer_create(Device, Values.size() * 4, &Buffer));
    EXPECT_OK(weft_enqueue_copy(Queue, weft_in_buffer(Buffer, 0),
                                weft_at_pointer(Values.data()),
                                Values.size() * 4, nullptr, nullptr));
    EXPECT_OK(weft_queue_finish(Queue));
    return Buffers.emplace_back(Buffer);
  }

  Words download(weft_buffer *Buffer) {
    Words Values(weft_buffer_size(Buffer) / 4);
    EXPECT_OK(weft_enqueue_copy(Queue, weft_at_pointer(Values.data()),
                                weft_in_buffer(Buffer, 0), Values.size() * 4,
                                nullptr, nullptr));
    EXPECT_OK(weft_queue_finish(Queue));
    return Values;
  }

  weft_result launch(const weft_kernel *Kernel, weft_range Range,
                     const std::vector<weft_arg> &Args,
                     weft_event **Event = nullptr) {
    weft_launch Launch = {Kernel, Args.data(), Args.size(), Range};
    return weft_enqueue_launch(Queue, &Launch, nullptr, Event);
  }

  template <typename Fn> static Words generate(uint32_t Count, Fn Value) {
    Words Values(Count);
    for (uint32_t I = 0; I < Count; ++I)
      Values[I] = Value(I);
    return Values;
  }

  weft_device *Device = nullptr;
  const weft_device_info *Info = nullptr;
  weft_queue *Queue = nullptr;

private:
  std::vector<weft_buffer *> Buffers;
  std::vector<weft_program *> Programs;
};

#endif // WEFT_TEST_GPU_ONGPU_H
