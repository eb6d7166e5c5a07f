// The last sub-group is not full.
// RUN: %expect --global 75 --local 75 | %finishes
// RUN: %expect --global 75 --local 75 --width 1 | %finishes
// RUN: %expect --global 75 --local 75 --width 8 | %finishes
// RUN: %expect --global 75 --local 75 --width 64 | %finishes

#include "expect.h"

ulong bits(uint4 ballot) { return upsample(ballot.y, ballot.x); }

kernel void test(void) {
  local short3 copies[75];
  int lane = get_sub_group_local_id(), size = get_sub_group_size();
  int whole = get_max_sub_group_size();
  ulong everyone = ~0UL >> (64 - size), lower = (1UL << lane) - 1;

  EXPECT(sub_group_reduce_add(lane) == size * (size - 1) / 2);
  EXPECT(sub_group_scan_exclusive_max((float)lane) ==
         (lane ? lane - 1 : -INFINITY));
  EXPECT(sub_group_all(lane + 1));
  EXPECT(sub_group_any(lane == size - 1));
  EXPECT_ALL(sub_group_broadcast((short3)lane, size - 1) == (short)(size - 1));
  EXPECT(sub_group_shuffle((double)lane, size - 1 - lane) == size - 1 - lane);
  copies[get_local_id(0)] =
      sub_group_broadcast((short3)(lane, 1, -lane), sub_group_reduce_max(lane));
  barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(copies[get_local_id(0)].z == 1 - size);
  int above = sub_group_shuffle_up(lane, 1);
  EXPECT(lane == 0 || above == lane - 1);

  uint4 odd = sub_group_ballot(lane & 1);
  EXPECT(bits(odd) == (0xAAAAAAAAAAAAAAAA & everyone));
  EXPECT(sub_group_ballot_exclusive_scan(odd) == lane / 2);
  EXPECT(sub_group_inverse_ballot(odd) == (lane & 1));
  EXPECT(sub_group_ballot_bit_count((uint4)~0u) == whole);
  EXPECT(sub_group_ballot_find_msb((uint4)~0u) == whole - 1);
  EXPECT(bits(get_sub_group_ge_mask()) == (~0UL >> (64 - whole) & ~lower));

  if (lane & 1) {
    EXPECT(sub_group_elect() == (lane == 1));
    EXPECT(sub_group_broadcast_first(lane) == 1);
    EXPECT(sub_group_non_uniform_all_equal(lane & 1));
    EXPECT(sub_group_non_uniform_scan_inclusive_add(1) == (lane + 1) / 2);
    EXPECT(sub_group_non_uniform_reduce_logical_xor(lane) == size / 2 % 2);
    EXPECT(sub_group_clustered_reduce_min(lane, 4) == (lane & ~3) + 1);
  }
  FINISH;
}
