// The GPU's half of printf, compiled for the host, and the runtime's half.

#include "cuda/PrintRecord.h"
#include "weft/gpu_code.h"

#include <bit>
#include <cmath>
#include <gtest/gtest.h>

extern "C" {
extern weft_gpu_print_buffer weft_print_buffer;
int weft_print(const char *Format, const uint64_t *Args, uint32_t Count);
}

namespace {

class Printing : public testing::Test {
protected:
  Printing() { weft_print_buffer = {Memory.data(), Capacity, &Used}; }

  static uint64_t toWord(int64_t N) { return N; }
  static uint64_t toWord(int N) { return N; }
  static uint64_t toWord(double X) { return std::bit_cast<uint64_t>(X); }
  static uint64_t toWord(const char *Text) { return uintptr_t(Text); }

  template <typename... Types> int print(const char *Format, Types... Args) {
    std::vector<uint64_t> Words = {toWord(Args)...};
    return weft_print(Format, Words.data(), Words.size());
  }

  std::string output() {
    testing::internal::CaptureStdout();
    weft::rt::cuda::printRecords({Memory.data(), Capacity}, stdout);
    return testing::internal::GetCapturedStdout();
  }

  static constexpr size_t Capacity = 256;
  std::string Memory = std::string(Capacity + 1, '\0');
  uint64_t Used = 0;
};

} // namespace

TEST_F(Printing, NumbersTakeTheirLengthsAndOptions) {
  print("%d %u %hhd %lx %#o|", -1, -1, 255, int64_t(1) << 40, 8);
  print("%+.1f %F %e %c%%|", 2.5, -INFINITY + 0.0, 1000.0, 'x');
  print("%*d|%*d|%.*f", 3, 1, -3, 2, -1, 0.5);
  EXPECT_EQ(output(), "-1 4294967295 -1 10000000000 010|"
                      "+2.5 -INF 1.000000e+03 x%|  1|2  |0.500000");
}

TEST_F(Printing, StringsAreCopiedAtTheCall) {
  char Text[] = "before";
  const char *Null = nullptr;
  print("%%s %p %*s %.2s %s", 16, 7, Text, Text, Null);
  Text[0] = 'X';
  EXPECT_EQ(output(), "%s 0x10  before be (null)");
}

TEST_F(Printing, AFaultyFormatDoesNoHarm) {
  print("%n %d %d %s %", 1);
  EXPECT_EQ(output(), "%n 1 0 (null) %");
}

TEST_F(Printing, AFullBufferKeepsTheEarlierOutput) {
  std::string Long(200, 'a');
  EXPECT_EQ(print(Long.c_str()), 0);
  EXPECT_EQ(Memory[Capacity], 0);
  EXPECT_EQ(print(Long.c_str()), -1);
  EXPECT_EQ(Memory[Capacity], 1);
  EXPECT_EQ(output(), Long);
}
