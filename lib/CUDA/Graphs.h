//===- Graphs.h - Work that is recorded once and launched often -*- C++ -*-===//

#ifndef WEFT_LIB_CUDA_GRAPHS_H
#define WEFT_LIB_CUDA_GRAPHS_H

#include "Streams.h"

/// What a cudaGraphExec_t points to.
struct CUgraphExec_st {
  std::vector<weft::cuda::Command> Commands;
};

#endif // WEFT_LIB_CUDA_GRAPHS_H
