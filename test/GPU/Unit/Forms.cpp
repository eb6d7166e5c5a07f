// The compiler makes code for a GPU whether or not there is one.

#include "weft/compiler.h"
#include "weft/gpu_code.h"

#include <gtest/gtest.h>
#include <set>

namespace {

class Forms : public testing::Test {
protected:
  ~Forms() override { weft_program_release(Program); }

  const weft_gpu_code *get(uint64_t Items, uint64_t Local, int32_t N) {
    const weft_kernel *Stub = weft_program_kernel(Program, 0);
    weft_geometry Geometry = {
        1, 0, {Items, 1, 1}, {}, {Local, 1, 1}, {Items / Local, 1, 1}};
    int32_t Args[4] = {0, 0, N};
    weft_code_request Request = {&Geometry, Args, WEFT_FACT_WHOLE_GROUPS, 0,
                                 90};
    char Message[256] = "";
    const weft_kernel *Code =
        Stub->specialize(Stub, &Request, Message, sizeof(Message));
    EXPECT_TRUE(Code) << Message;
    return Code ? Code->gpu : nullptr;
  }

  static constexpr char Text[] =
      "kernel void k(global int *p, int n) { p[get_global_id(0)] = n; }";
  weft_source Source = {nullptr, Text, sizeof(Text) - 1};
  weft_program *Program = weft_program_build(&Source, nullptr, 90);
};

} // namespace

TEST_F(Forms, AnArgumentIsAssumedUntilItChanges) {
  const weft_gpu_code *First = get(64, 8, 123456);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "123456", First->ptx);
  EXPECT_EQ(get(64, 8, 123456), First);

  const weft_gpu_code *Aligned = get(64, 8, -32);
  EXPECT_NE(Aligned, First);
  EXPECT_EQ(get(64, 8, 4800), Aligned);

  const weft_gpu_code *Any = get(64, 8, 7);
  EXPECT_NE(Any, Aligned);
  EXPECT_EQ(get(64, 8, -1), Any);
}

TEST_F(Forms, AFewServeAnyLaunches) {
  std::set<const weft_gpu_code *> Seen;
  for (int Local = 1; Local <= 500; ++Local)
    Seen.insert(get(uint64_t(Local) * (Local % 7 + 1), Local, Local));
  EXPECT_LE(Seen.size(), 17u);
}
