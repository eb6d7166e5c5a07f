//===- Cooperation.h - Launches whose blocks can all meet -------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_COOPERATION_H
#define WEFT_LIB_CUDART_COOPERATION_H

#include "weft/weft.h"

namespace weft::cuda {

/// Gives the launch a barrier of its own, as weft_cuda/grid_barrier.h expects.
weft_result enqueueCooperative(weft_queue *Queue, const weft_launch &Launch);

/// Whether running blocks belong to such a launch.
bool isCooperative(const weft_geometry &Geometry);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_COOPERATION_H
