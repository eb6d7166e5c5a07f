/* Cooperative groups: the grid, the block, its tiles and coalesced threads. */

#ifndef WEFT_CUDA_COOPERATIVE_GROUPS_H
#define WEFT_CUDA_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

#ifdef __CUDA__
#pragma clang system_header
#pragma clang attribute push(__attribute__((nodebug)),                         \
                             apply_to = hasType(functionType))

#include "weft_cuda/grid_barrier.h"

namespace cooperative_groups {

/* The block, or some lanes of a warp. */
class thread_group {
public:
  __device__ void sync() const {
    if (__lanes)
      __syncwarp(__lanes);
    else
      __syncthreads();
  }
  __device__ unsigned size() const { return __size; }
  __device__ unsigned num_threads() const { return __size; }
  __device__ unsigned thread_rank() const { return __rank; }

  /* Lanes is 0 for the block. */
  __device__ thread_group(unsigned __lanes, unsigned __size, unsigned __rank)
      : __lanes(__lanes), __size(__size), __rank(__rank) {}

  __device__ unsigned __members() const { return __lanes; }
  /* Those whose rank is at least First. */
  __device__ unsigned __lanes_from(unsigned __first) const {
    unsigned __rest = __lanes;
    for (unsigned __i = 0; __i < __first; ++__i)
      __rest &= __rest - 1;
    return __rest;
  }

protected:
  unsigned __lanes, __size, __rank;
};

class thread_block : public thread_group {
public:
  __device__ thread_block() : thread_group(0, size(), thread_rank()) {}
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned size() {
    return blockDim.x * blockDim.y * blockDim.z;
  }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }
};

class grid_group {
public:
  __device__ static bool is_valid() { return __weft::__is_cooperative(); }
#ifdef __WEFT_NVCC__
  __device__ static void sync() {
    __weft::__sync_grid(num_blocks(), thread_block::thread_rank() == 0);
  }
#else
  __device__ static void sync()
      WEFT_CUDA_LACKS("synchronizing a grid, except in weft-nvcc");
#endif
  __device__ static unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  __device__ static unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x +
           blockIdx.x;
  }
  __device__ static unsigned long long size() {
    return num_blocks() * thread_block::size();
  }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 dim_blocks() { return gridDim; }
};

/* _Size consecutive lanes. */
template <unsigned _Size, class _Parent = void>
class thread_block_tile : public thread_group {
  static_assert(_Size && _Size <= 32 && !(_Size & (_Size - 1)),
                "the size of a tile must be a power of two up to 1024");

public:
  __device__ thread_block_tile(unsigned __meta_size, unsigned __meta_rank)
      : thread_group(__mask(), _Size, thread_rank()), __meta_size(__meta_size),
        __meta_rank(__meta_rank) {}
  template <class _Other>
  __device__ thread_block_tile(const thread_block_tile<_Size, _Other> &__tile)
      : thread_block_tile(__tile.meta_group_size(), __tile.meta_group_rank()) {}

  __device__ static void sync() { __syncwarp(__mask()); }
  __device__ static constexpr unsigned size() { return _Size; }
  __device__ static constexpr unsigned num_threads() { return _Size; }
  __device__ static unsigned thread_rank() { return __weft::__lane() % _Size; }
  __device__ unsigned meta_group_size() const { return __meta_size; }
  __device__ unsigned meta_group_rank() const { return __meta_rank; }

#define WEFT_CUDA_SHUFFLE(name, mode)                                          \
  template <class _Tp> __device__ static _Tp name(_Tp __value, int __lane) {   \
    return __weft::__shuffle<__weft::__move_##mode>(__mask(), __value, __lane, \
                                                    _Size);                    \
  }
  WEFT_CUDA_SHUFFLE(shfl, idx)
  WEFT_CUDA_SHUFFLE(shfl_up, up)
  WEFT_CUDA_SHUFFLE(shfl_down, down)
  WEFT_CUDA_SHUFFLE(shfl_xor, bfly)
#undef WEFT_CUDA_SHUFFLE

  __device__ static int any(int __vote) { return __any_sync(__mask(), __vote); }
  __device__ static int all(int __vote) { return __all_sync(__mask(), __vote); }
  __device__ static unsigned ballot(int __vote) {
    return __ballot_sync(__mask(), __vote) >> __first();
  }
  template <class _Tp> __device__ static unsigned match_any(_Tp __value) {
    return __match_any_sync(__mask(), __value) >> __first();
  }
  template <class _Tp>
  __device__ static unsigned match_all(_Tp __value, int &__agree) {
    return __match_all_sync(__mask(), __value, &__agree) >> __first();
  }

private:
  __device__ static unsigned __first() { return __weft::__lane() & -_Size; }
  __device__ static unsigned __mask() {
    return _Size == 32 ? ~0u : ~0u >> (32 - _Size) << __first();
  }

  unsigned __meta_size, __meta_rank;
};

/* Any lanes of a warp. */
class coalesced_group : public thread_group {
public:
  __device__ explicit coalesced_group(unsigned __members,
                                      unsigned __meta_size = 1,
                                      unsigned __meta_rank = 0)
      : thread_group(__members, __popc(__members),
                     __popc(__members & __nvvm_read_ptx_sreg_lanemask_lt())),
        __meta_size(__meta_size), __meta_rank(__meta_rank) {}

  __device__ unsigned meta_group_size() const { return __meta_size; }
  __device__ unsigned meta_group_rank() const { return __meta_rank; }
  __device__ void sync() const { __syncwarp(__lanes); }
  template <class _Tp> __device__ _Tp shfl(_Tp __value, unsigned __from) const {
    return __weft::__shuffle<__weft::__move_idx>(
        __lanes, __value, __ffs(__lanes_from(__from % __size)) - 1, 32);
  }
  template <class _Tp>
  __device__ _Tp shfl_up(_Tp __value, unsigned __by) const {
    return shfl(__value, __by <= __rank ? __rank - __by : __rank);
  }
  template <class _Tp>
  __device__ _Tp shfl_down(_Tp __value, unsigned __by) const {
    return shfl(__value, __by < __size - __rank ? __rank + __by : __rank);
  }
  __device__ int any(int __vote) const { return __any_sync(__lanes, __vote); }
  __device__ int all(int __vote) const { return __all_sync(__lanes, __vote); }
  __device__ unsigned ballot(int __vote) const {
    return __ranks_of(__ballot_sync(__lanes, __vote));
  }
  template <class _Tp> __device__ unsigned match_any(_Tp __value) const {
    return __ranks_of(__match_any_sync(__lanes, __value));
  }
  template <class _Tp>
  __device__ unsigned match_all(_Tp __value, int &__agree) const {
    return __ranks_of(__match_all_sync(__lanes, __value, &__agree));
  }

private:
  /* Turns a bit for each lane into a bit for each rank. */
  __device__ unsigned __ranks_of(unsigned __set) const {
    unsigned __ranks = 0, __bit = 1;
    for (unsigned __rest = __lanes; __rest; __rest &= __rest - 1, __bit *= 2)
      __ranks |= __set & __rest & -__rest ? __bit : 0;
    return __ranks;
  }

  unsigned __meta_size, __meta_rank;
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block_tile<1> this_thread() { return {1, 0}; }
__device__ inline coalesced_group coalesced_threads() {
  return coalesced_group(__activemask());
}

#include "weft_cuda/wide_tiles.h"

template <unsigned _Size, class _Parent>
__device__ thread_block_tile<_Size, _Parent>
tiled_partition(const _Parent &__parent) {
  __start_tiles<_Size>(__parent, std::integral_constant<bool, (_Size > 32)>());
  return {(__parent.size() + _Size - 1) / _Size,
          __parent.thread_rank() / _Size};
}

/* The size is a power of two up to 32. A tile is that many consecutive ranks,
 * or as many as the parent has left. */
__device__ inline coalesced_group __cut(const thread_group &__parent,
                                        unsigned __size) {
  unsigned __first = __parent.thread_rank() & -__size;
  unsigned __count = min(__size, __parent.size() - __first);
  unsigned __lanes = __parent.__members()
                         ? __parent.__lanes_from(__first) ^
                               __parent.__lanes_from(__first + __count)
                         : ~0u >> (32 - __count) << __first % 32;
  return coalesced_group(__lanes, (__parent.size() + __size - 1) / __size,
                         __first / __size);
}
__device__ inline thread_group tiled_partition(const thread_group &__parent,
                                               unsigned __size) {
  return __cut(__parent, __size);
}
__device__ inline coalesced_group
tiled_partition(const coalesced_group &__parent, unsigned __size) {
  return __parent.size() <= __size ? __parent : __cut(__parent, __size);
}

/* The parent is a tile or coalesced threads. */
template <class _Label>
__device__ coalesced_group labeled_partition(const thread_group &__parent,
                                             _Label __label) {
  unsigned __lanes = __match_any_sync(__parent.__members(), __label);
  unsigned __first = __lanes & -__lanes;
  unsigned __firsts =
      __ballot_sync(__parent.__members(), __first == 1u << __weft::__lane());
  return coalesced_group(__lanes, __popc(__firsts),
                         __popc(__firsts & (__first - 1)));
}
__device__ inline coalesced_group binary_partition(const thread_group &__parent,
                                                   bool __side) {
  unsigned __lanes = __parent.__members();
  unsigned __set = __ballot_sync(__lanes, __side),
           __clear = __ballot_sync(__lanes, !__side);
  bool __both = __set && __clear;
  return coalesced_group(__side ? __set : __clear, 1 + __both,
                         __both && __side);
}

template <class _Group> __device__ void synchronize(const _Group &__group) {
  __group.sync();
}
template <class _Group> __device__ void sync(const _Group &__group) {
  __group.sync();
}
template <class _Group>
__device__ auto thread_rank(const _Group &__group)
    -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__device__ auto group_size(const _Group &__group) -> decltype(__group.size()) {
  return __group.size();
}

template <class _Group, class _Fn, class... _Args>
__device__ void invoke_one(const _Group &__group, _Fn &&__function,
                           _Args &&...__args) {
  if (__group.thread_rank() == 0)
    __function(static_cast<_Args &&>(__args)...);
}
template <class _Group, class _Fn, class... _Args>
__device__ auto invoke_one_broadcast(const _Group &__group, _Fn &&__function,
                                     _Args &&...__args)
    -> __decay(decltype(__function(static_cast<_Args &&>(__args)...))) {
  __decay(decltype(__function(static_cast<_Args &&>(__args)...))) __result = {};
  if (__group.thread_rank() == 0)
    __result = __function(static_cast<_Args &&>(__args)...);
  return __group.shfl(__result, 0);
}

/* Where CUDA 11 has the tiles that are wider than a warp. */
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned = 8, unsigned _BlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<_BlockSize>;
} // namespace experimental

} // namespace cooperative_groups

#pragma clang attribute pop
#endif

#endif /* WEFT_CUDA_COOPERATIVE_GROUPS_H */
