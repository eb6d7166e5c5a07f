#include "OnGpu.h"

#include <algorithm>
#include <random>

namespace {

class Schedules : public OnGpu {
protected:
  /// Runs a chain in which each stage adds an item's two neighbours, in groups
  /// of each of \p LocalSizes in turn. Odd stages go through local memory.
  void checkChain(std::vector<uint32_t> LocalSizes, uint64_t SlabSize) {
    constexpr uint32_t N = 3 << 20;
    const std::string Head =
        "kernel void k(global uint *out, global const uint *in) {"
        "  uint i = get_global_id(0), last = get_global_size(0) - 1;"
        "  uint sum = in[max(i, 1u) - 1] + 3 * in[min(i + 1, last)];";
    const weft_kernel *Kernels[] = {
        kernel(Head + "out[i] = sum; }"),
        kernel(Head + "local uint t[256]; t[get_local_id(0) ^ 37] = sum;"
                      "barrier(CLK_LOCAL_MEM_FENCE);"
                      "out[i ^ 37] = t[get_local_id(0)]; }")};
    Words Expected = generate(N, [](uint32_t I) { return I * I; });
    weft_buffer *Data[] = {upload(Expected), upload(Words(N))};
    const weft_arg Args[] = {weft_buffer_arg(Data[1]), weft_buffer_arg(Data[0]),
                             weft_buffer_arg(Data[1])};
    std::vector<weft_stage> Stages;
    for (uint32_t Local : LocalSizes) {
      size_t Odd = Stages.size() % 2;
      Stages.push_back(
          {{Kernels[Odd], Args + Odd, 2, weft_range_1d(N, Local)}, 1});
    }

    weft_schedule *Schedule = nullptr;
    weft_graph *Graph = nullptr;
    EXPECT_OK(weft_schedule_create(Device, &Schedule));
    EXPECT_OK(weft_schedule_add_chain(Schedule, Stages.data(), Stages.size(),
                                      SlabSize));
    EXPECT_OK(weft_schedule_instantiate(Schedule, &Graph));
    for (int Run = 0; Run < 2; ++Run)
      EXPECT_OK(weft_enqueue_graph(Queue, Graph, nullptr, nullptr));
    weft_graph_release(Graph);
    weft_schedule_release(Schedule);

    for (size_t Stage = 0; Stage < 2 * Stages.size(); ++Stage)
      Expected = generate(N, [&](uint32_t I) {
        return Expected[std::max(I, 1u) - 1] +
               3 * Expected[std::min(I + 1, N - 1)];
      });
    EXPECT_TRUE(download(Data[0]) == Expected);
  }
};

} // namespace

TEST_F(Schedules, SmallSubgridsAreFused) {
  checkChain({64, 128, 256, 128}, 1024);
}
TEST_F(Schedules, LargeSubgridsAreFused) {
  checkChain({64, 128, 256, 128}, 1 << 19);
}
TEST_F(Schedules, GroupsOfTwoSizesRunInStreamOrder) {
  checkChain({64, 128, 64, 256}, 4096);
}

/// Each subgrid stirs its items with its workset's salt, after the subgrids
/// that did so before. Any other order gives other values.
TEST_F(Schedules, RandomOnesMatchTheirSubgridsRunOneByOne) {
  constexpr uint32_t Groups = 300, Local = 64;
  const weft_kernel *Stir = kernel(
      "kernel void k(global uint *data) {"
      "  uint salt = *(const global uint *)weft_workset_data();"
      "  data[get_global_id(0)] = data[get_global_id(0)] * 31 + salt; }");
  for (unsigned Seed = 0; Seed != 100; ++Seed) {
    std::mt19937 Random(Seed);
    Words Expected(Groups * Local);
    weft_buffer *Data = upload(Expected);
    const weft_arg Arg = weft_buffer_arg(Data);
    const weft_launch Launch = {Stir, &Arg, 1,
                                weft_range_1d(Groups * Local, Local)};
    std::vector<weft_subgrid *> Writers(Groups);
    auto AddSubgrid = [&](weft_workset *Set, uint32_t Salt) {
      uint32_t Begin = Random() % Groups;
      uint32_t End = Begin + 1 + Random() % (Groups - Begin);
      std::vector<weft_subgrid *> After;
      std::copy_if(&Writers[Begin], Writers.data() + End,
                   std::back_inserter(After),
                   [](weft_subgrid *Writer) { return Writer; });
      weft_subgrid_desc Desc = {/*dims=*/1};
      Desc.dependencies = After.data();
      Desc.dependency_count = After.size();
      Desc.begin[0] = Begin;
      Desc.end[0] = End;
      weft_subgrid *New = nullptr;
      EXPECT_OK(weft_subgrid_create(Set, &Desc, &New));
      std::fill(&Writers[Begin], Writers.data() + End, New);
      for (uint32_t I = Begin * Local; I != End * Local; ++I)
        Expected[I] = Expected[I] * 31 + Salt;
    };

    weft_schedule *Schedule = nullptr;
    EXPECT_OK(weft_schedule_create(Device, &Schedule));
    EXPECT_OK(weft_schedule_set_policy(Schedule, weft_policy(Seed % 2)));
    for (unsigned Grids = 1 + Random() % 4; Grids; --Grids) {
      weft_worker_grid *Grid = nullptr;
      EXPECT_OK(weft_worker_grid_create(Schedule, &Launch, &Grid));
      for (unsigned Sets = 1 + Random() % 3; Sets; --Sets) {
        uint32_t Salt = Random();
        weft_workset *Set = nullptr;
        EXPECT_OK(weft_workset_create(Grid, &Salt, sizeof(Salt), &Set));
        for (unsigned Subgrids = 1 + Random() % 12; Subgrids; --Subgrids)
          AddSubgrid(Set, Salt);
      }
    }
    weft_graph *Graph = nullptr;
    EXPECT_OK(weft_schedule_instantiate(Schedule, &Graph));
    EXPECT_OK(weft_enqueue_graph(Queue, Graph, nullptr, nullptr));
    weft_graph_release(Graph);
    weft_schedule_release(Schedule);
    ASSERT_TRUE(download(Data) == Expected) << "seed " << Seed;
  }
}
