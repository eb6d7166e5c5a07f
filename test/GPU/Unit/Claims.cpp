#include "cuda/Claims.h"

#include <gtest/gtest.h>

using namespace weft::rt;
using namespace weft::rt::cuda;

namespace {

class ClaimsOf : public testing::Test {
protected:
  ClaimsOf() {
    static const weft_kernel Empty = {
        .version = WEFT_KERNEL_VERSION,
        .name = "empty",
        .entry = [](const void *, const weft_geometry *,
                    const weft_group_range *, void *) {},
        .arena_size = [](const weft_geometry *) -> uint64_t { return 0; },
        .cpu_features = ""};
    Graph->Grids.push_back(std::make_shared<Launch>(
        *weft_cpu_device(),
        weft_launch{.kernel = &Empty, .range = weft_range_1d(1 << 30, 256)}));
    Graph->Worksets.push_back({});
  }

  void add(uint64_t Groups, std::vector<Dependency> Needs = {}) {
    Graph->Order.push_back(Graph->Subgrids.size());
    Graph->Subgrids.push_back({{{0, 0, 0}, {Groups, 1, 1}},
                               0,
                               uint32_t(Graph->Dependencies.size()),
                               uint32_t(Needs.size())});
    Graph->Dependencies.insert(Graph->Dependencies.end(), Needs.begin(),
                               Needs.end());
  }

  Ref<weft_graph> Graph = makeRef<weft_graph>();
};

} // namespace

TEST_F(ClaimsOf, AChainOfSmallSubgridsNeedsNoCounter) {
  add(4);
  add(4, {{0}});
  add(4, {{0}, {1}});
  add(4);
  Claims C = planClaims(*Graph, 100);
  EXPECT_EQ(C.Starts, (std::vector<uint32_t>{0, 3, 4}));
  EXPECT_EQ(C.Counters, 0u);
}

TEST_F(ClaimsOf, AConsumerWaitsForEveryPiece) {
  add(100001);
  add(4, {{0}});
  Claims C = planClaims(*Graph, 7);
  ASSERT_EQ(C.Starts, (std::vector<uint32_t>{0, 1, 2, 3, 4, 5, 6, 7, 8}));
  uint64_t Covered = 0;
  for (const Step &Piece : std::span(C.Steps).first(7)) {
    EXPECT_EQ(Piece.Groups.begin[0],
              std::exchange(Covered, Piece.Groups.end[0]));
    EXPECT_EQ(Piece.Counter, 0u);
  }
  EXPECT_EQ(Covered, 100001u);
  ASSERT_EQ(C.Steps[7].WaitCount, 1u);
  EXPECT_EQ(C.Waits[C.Steps[7].FirstWait].Pieces, 7u);
}

TEST_F(ClaimsOf, OrderAloneMeetsAStartedDependency) {
  add(4);
  add(4);
  add(4, {{0, WEFT_DEPENDENCY_STARTED}});
  EXPECT_TRUE(planClaims(*Graph, 100).Waits.empty());
}
