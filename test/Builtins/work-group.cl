// The last group is smaller, and no group is a whole number of sub-groups.
// RUN: %expect --global 250 --local 100 | %finishes
// RUN: %expect --global 250 --local 100 --width 1 | %finishes
// RUN: %expect --global 14,5 --local 7,3 --width 4 | %finishes
// RUN: %expect --global 4096 --local 4096 --width 1 | %finishes

#include "expect.h"

kernel void test(void) {
  long id = get_local_linear_id();
  long size = get_local_size(0) * get_local_size(1);
  // The second round would see what the first left in the scratch memory.
  for (int round = 1; round <= 2; ++round) {
    EXPECT(work_group_reduce_add(id * round) == round * size * (size - 1) / 2);
    EXPECT(work_group_scan_inclusive_add(round) == round * (id + 1));
    EXPECT(work_group_scan_exclusive_add((float)round) == round * id);
  }
  EXPECT(work_group_reduce_max((double)-id) == 0);
  EXPECT(work_group_scan_inclusive_min(5 - (int)id) == 5 - id);
  EXPECT(work_group_scan_exclusive_min((uint)id) == (id ? 0 : UINT_MAX));
  EXPECT(work_group_all(id + 2));
  EXPECT(!work_group_all(id != size - 1));
  EXPECT(work_group_any(id == size - 1));
  EXPECT(work_group_broadcast(id, 3, get_local_size(1) - 1) ==
         size - get_local_size(0) + 3);
  FINISH;
}
