// RUN: %expect --global 50 --local 50 words=zeros:2 | %finishes

#include "expect.h"

int swapIfEqual(atomic_float *object, float expected, float desired) {
  return atomic_compare_exchange_strong(object, &expected, desired) ? -1
                                                                    : expected;
}

kernel void test(global long *words) {
  local int count;
  local uint highest;
  local atomic_float number;
  local atomic_flag flag;
  local long copy[2];
  int id = get_local_id(0);
  if (id == 0) {
    count = highest = 0;
    atomic_init(&number, 7);
    atomic_flag_clear(&flag);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  atomic_inc(&count);
  atomic_max(&highest, -id);
  atom_min(words, -(long)id);
  atomic_fetch_or_explicit((global atomic_long *)words + 1, 1L << id,
                           memory_order_relaxed, memory_scope_device);
  EXPECT(work_group_reduce_add((int)atomic_flag_test_and_set(&flag)) == 49);
  EXPECT(work_group_reduce_add(swapIfEqual(&number, 7, 2)) == 49 * 2 - 1);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  event_t copied = async_work_group_copy(copy, words, 2, 0);
  wait_group_events(1, &copied);
  EXPECT(count == 50 && highest == UINT_MAX && atomic_load(&number) == 2);
  EXPECT(copy[0] == -49 && copy[1] == (1L << 50) - 1);
  EXPECT(get_fence((int *)&count) == CLK_LOCAL_MEM_FENCE);
  FINISH;
}
