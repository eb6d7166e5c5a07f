// A unit's first-level cache keeps stale data unless an acquire empties it, so
// each kernel here reads its data once before others write it.

#include "OnGpu.h"

using MemoryOrder = OnGpu;

/// The group that takes the last ticket adds up what all groups have stored.
static std::string lastGroupSums(const std::string &TakeTicket) {
  return R"(
    #define RELAXED memory_order_relaxed, memory_scope_device
    kernel void k(global uint *parts, global atomic_uint *tickets, global uint *sum) {
      local uint ticket;
      uint groups = get_num_groups(0), stale = 0;
      for (uint i = get_local_id(0); i < groups; i += 64)
        stale |= parts[i];
      if (stale == ~0u)
        *sum = stale;
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (get_local_id(0) == 63)
        parts[get_group_id(0)] = 1;)" +
         TakeTicket + R"(
      if (ticket == groups - 1)
        for (uint i = get_local_id(0); i < groups; i += 64)
          atomic_add(sum, parts[i]);
    })";
}

TEST_F(MemoryOrder, TheLastGroupSeesWhatAllHaveStored) {
  constexpr uint32_t Groups = 1000;
  for (const char *TakeTicket : {
           R"(if (get_local_id(0) == 63)
                ticket = atomic_fetch_add(tickets, 1);
              barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);)",
           R"(if (get_local_id(0) == 63)
                ticket = -atomic_fetch_sub_explicit(tickets, 1, memory_order_acq_rel, memory_scope_device);
              barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);)",
           R"(work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
              if (get_local_id(0) == 0)
                ticket = atomic_fetch_add_explicit(tickets, 1, RELAXED);
              work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);)"}) {
    const weft_kernel *K = kernel(lastGroupSums(TakeTicket));
    for (int Round = 0; Round < 20; ++Round) {
      weft_buffer *Sum = upload({0});
      EXPECT_OK(launch(K, weft_range_1d(Groups * 64, 64),
                       {weft_buffer_arg(upload(Words(Groups))),
                        weft_buffer_arg(upload({0})), weft_buffer_arg(Sum)}));
      ASSERT_EQ(download(Sum), Words{Groups}) << TakeTicket;
    }
  }
}

// There are more groups than the GPU holds at once.
TEST_F(MemoryOrder, AnItemMayWaitForALaterOneOfItsGroup) {
  constexpr uint32_t Groups = 4000;
  for (const char *Mapping : Mappings) {
    weft_buffer *Out = upload(Words(Groups));
    EXPECT_OK(
        launch(kernel(R"(
      kernel void k(global uint *out, global uint *data, global atomic_uint *ready) {
        uint g = get_group_id(0), l = get_local_id(0);
        if (l == 0) {
          uint before = out[g];
          while (!atomic_load_explicit(ready + g, memory_order_acquire, memory_scope_work_group)) {}
          out[g] = before + data[g];
        } else if (l == 511) {
          data[g] = g + 1;
          atomic_store_explicit(ready + g, 1, memory_order_release, memory_scope_work_group);
        }
      })",
                      Mapping),
               weft_range_1d(Groups * 512, 512),
               {weft_buffer_arg(Out), weft_buffer_arg(upload(Words(Groups))),
                weft_buffer_arg(upload(Words(Groups)))}));
    EXPECT_TRUE(download(Out) ==
                generate(Groups, [](uint32_t G) { return G + 1; }))
        << Mapping;
  }
}

TEST_F(MemoryOrder, OrderedUpdatesCalculateAsRelaxedOnesDo) {
  weft_buffer *Values = upload({100, 100, 0xff, 0, 0, 5, 5, 5, 5, 9});
  EXPECT_OK(launch(kernel(R"(
    kernel void k(global atomic_uint *u) {
      global atomic_int *s = (global atomic_int *)u;
      uint g = get_global_id(0);
      atomic_fetch_add(u, g);
      atomic_fetch_sub(u + 1, g);
      atomic_fetch_and(u + 2, ~(1u << g));
      atomic_fetch_or(u + 3, 1u << g);
      atomic_fetch_xor(u + 4, 3u << g);
      atomic_fetch_min(s + 5, -(int)g);
      atomic_fetch_max(s + 6, -(int)g);
      atomic_fetch_min(u + 7, -g);
      atomic_fetch_max(u + 8, -g);
      if (g == 0)
        atomic_fetch_add(u + 9, atomic_exchange(u + 9, 20));
    })"),
                   weft_range_1d(4, 4), {weft_buffer_arg(Values)}));
  EXPECT_EQ(download(Values),
            (Words{106, 94, 0xf0, 0xf, 0x11, -3u, 5, 0, -1u, 29}));
}
