//===- Device.h - The CPU, as a CUDA device ---------------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_DEVICE_H
#define WEFT_LIB_CUDART_DEVICE_H

#include "Api.h"

namespace weft::cuda {

/// The limits on a launch are those of a GPU, so that a launch which works here
/// works there.
const cudaDeviceProp &getProperties();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_DEVICE_H
