/* How the blocks of a cooperative launch meet. The runtime makes such a launch
 * the one workset of a subgrid schedule, whose data is a __cooperation. */

#ifndef WEFT_CUDA_GRID_BARRIER_H
#define WEFT_CUDA_GRID_BARRIER_H

namespace __weft {

struct __cooperation {
  /* Tells this from the data of a program's own workset, and from the zeros of
   * a plain launch. */
  unsigned long long __mark;
  /* How often any block has come to the barrier. */
  unsigned long long *__arrivals;
};

const unsigned long long __cooperation_mark = 0xc6a4a7935bd1e995ull;

#ifdef __CUDA__
__device__ inline const __cooperation &__get_cooperation() {
  return *static_cast<const __cooperation *>(cudaSubgridWorksetData());
}

__device__ inline bool __is_cooperative() {
  return __get_cooperation().__mark == __cooperation_mark;
}

__device__ inline void __sync_grid(unsigned long long __blocks,
                                   bool __is_leader) {
  if (!__is_cooperative())
    __trap();
  __syncthreads();
  if (__is_leader) {
    unsigned long long *__arrivals = __get_cooperation().__arrivals;
    __threadfence();
    unsigned long long __all =
        (atomicAdd(__arrivals, 1) / __blocks + 1) * __blocks;
    while (*(volatile unsigned long long *)__arrivals < __all) {
    }
    __threadfence();
  }
  __syncthreads();
}
#endif

} // namespace __weft

#endif /* WEFT_CUDA_GRID_BARRIER_H */
