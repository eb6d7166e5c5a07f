/* Tiles of several warps; a part of cooperative_groups.h, inside its namespace.
 *
 * The block's other tiles may be elsewhere, so a tile cannot use the block's
 * barrier. Its warps count their arrivals in shared memory, and wait on that.
 */

#pragma clang system_header

/* NVIDIA's tiles need this memory on older GPUs. Weft's have their own. */
template <unsigned _BlockSize = 1024> struct block_tile_memory {};
template <unsigned _BlockSize>
__device__ thread_block this_thread_block(block_tile_memory<_BlockSize> &) {
  return {};
}

template <unsigned _Size> class __wide_tile {
public:
  __device__ __wide_tile(unsigned __meta_size, unsigned __meta_rank)
      : __meta_size(__meta_size), __meta_rank(__meta_rank) {}

  __device__ static constexpr unsigned size() { return _Size; }
  __device__ static constexpr unsigned num_threads() { return _Size; }
  __device__ static unsigned thread_rank() {
    return thread_block::thread_rank() % _Size;
  }
  __device__ unsigned meta_group_size() const { return __meta_size; }
  __device__ unsigned meta_group_rank() const { return __meta_rank; }

  __device__ static void sync() {
    __syncwarp();
    __threadfence_block();
    unsigned __arrival = 0;
    if (__weft::__lane() == 0)
      __arrival = atomicAdd_block(__arrivals(), 1u);
    unsigned __last = __warp().shfl(__arrival, 0) | (_Size / 32 - 1);
    while (int(*(volatile unsigned *)__arrivals() - __last) <= 0)
      ;
    __syncwarp();
    __threadfence_block();
  }

  /* All threads must name the same rank. */
  template <class _Tp>
  __device__ static _Tp shfl(_Tp __value, unsigned __from) {
    _Tp *__slot = __slots<_Tp>();
    if (thread_rank() == __from % _Size)
      __builtin_memcpy(__slot, &__value, sizeof(_Tp));
    sync();
    __builtin_memcpy(&__value, __slot, sizeof(_Tp));
    sync();
    return __value;
  }
  __device__ static int any(int __vote) {
    return __combine_warps(__warp().any(__vote), _Size / 32, __either());
  }
  __device__ static int all(int __vote) { return !any(!__vote); }

  __device__ static thread_block_tile<32> __warp() {
    return {_Size / 32, thread_rank() / 32};
  }
  /* Folds the values of the last lanes of the tile's first __count warps. With
   * none, the result is of no use. */
  template <class _Tp, class _Op>
  __device__ static _Tp __combine_warps(_Tp __value, unsigned __count,
                                        _Op __op) {
    _Tp *__slot = __slots<_Tp>();
    if (__weft::__lane() == 31)
      __builtin_memcpy(__slot + thread_rank() / 32, &__value, sizeof(_Tp));
    sync();
    _Tp __sum = __slot[0];
    for (unsigned __i = 1; __i < __count; ++__i)
      __sum = __op(__sum, __slot[__i]);
    sync();
    return __sum;
  }
  __device__ static unsigned *__arrivals() {
    __shared__ unsigned __counts[1024 / _Size];
    return __counts + thread_block::thread_rank() / _Size;
  }

private:
  struct __either {
    __device__ int operator()(int __a, int __b) const { return __a | __b; }
  };

  /* One for each of the tile's warps. */
  template <class _Tp> __device__ static _Tp *__slots() {
    __shared__ __align__(alignof(_Tp)) char __bytes[32 * sizeof(_Tp)];
    return (_Tp *)__bytes + (thread_block::thread_rank() & -_Size) / 32;
  }

  unsigned __meta_size, __meta_rank;
};

#define WEFT_CUDA_WIDE_TILE(size)                                              \
  template <class _Parent>                                                     \
  class thread_block_tile<size, _Parent> : public __wide_tile<size> {          \
  public:                                                                      \
    using __wide_tile<size>::__wide_tile;                                      \
    __device__ thread_block_tile(const __wide_tile<size> &__tile)              \
        : __wide_tile<size>(__tile) {}                                         \
  };
WEFT_CUDA_WIDE_TILE(64)
WEFT_CUDA_WIDE_TILE(128)
WEFT_CUDA_WIDE_TILE(256)
WEFT_CUDA_WIDE_TILE(512)
WEFT_CUDA_WIDE_TILE(1024)
#undef WEFT_CUDA_WIDE_TILE

/* Clears the counts of wide tiles, once no earlier tile waits on them. */
template <unsigned _Size, class _Parent>
__device__ void __start_tiles(const _Parent &__parent, std::true_type) {
  /* A tile that is cut into one keeps its count. */
  if (std::is_base_of<__wide_tile<_Size>, _Parent>::value)
    return;
  __parent.sync();
  if (__wide_tile<_Size>::thread_rank() == 0)
    *__wide_tile<_Size>::__arrivals() = 0;
  __parent.sync();
}
template <unsigned _Size, class _Parent>
__device__ void __start_tiles(const _Parent &, std::false_type) {}
