// Copies and fills, as work in a stream. Both need its context to be current.

#ifndef WEFT_RUNTIME_CUDA_TRANSFERS_H
#define WEFT_RUNTIME_CUDA_TRANSFERS_H

#include "Device.h"
#include "Driver.h"

namespace weft::rt::cuda {

void enqueueCopy(const Copy &C, Stream S);
void enqueueFill(const Fill &F, Stream S);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_TRANSFERS_H
