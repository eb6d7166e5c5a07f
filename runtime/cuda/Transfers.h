// Copies and fills, as work in a stream. Enqueueing needs a current context.

#ifndef WEFT_RUNTIME_CUDA_TRANSFERS_H
#define WEFT_RUNTIME_CUDA_TRANSFERS_H

#include "Device.h"
#include "Driver.h"

namespace weft::rt::cuda {

void enqueueCopy(const Copy &C, Stream S);
void enqueueFill(const Fill &F, Stream S);
/// How many calls enqueueFill makes.
size_t countCalls(const Fill &F);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_TRANSFERS_H
