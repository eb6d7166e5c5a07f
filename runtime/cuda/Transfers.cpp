#include "Transfers.h"

#include <algorithm>
#include <bit>

namespace weft::rt::cuda {

void enqueueCopy(const Copy &C, Stream S) {
  for (size_t Slice = 0; Slice < C.Extent[2]; ++Slice) {
    std::byte *To = C.To.Address + Slice * C.To.SlicePitch;
    const std::byte *From = C.From.Address + Slice * C.From.SlicePitch;
    if (C.Extent[1] == 1) {
      WEFT_CUDA(cuMemcpyAsync, To, From, C.Extent[0], S);
      continue;
    }
    Copy2D Rows = {
        {.MemoryType = UnifiedMemory, .Device = From, .Pitch = C.From.RowPitch},
        {.MemoryType = UnifiedMemory, .Device = To, .Pitch = C.To.RowPitch},
        C.Extent[0],
        C.Extent[1]};
    WEFT_CUDA(cuMemcpy2DAsync, &Rows, S);
  }
}

static bool repeatsOneByte(const Fill &F) {
  return std::equal(F.Pattern + 1, F.Pattern + F.PatternSize, F.Pattern);
}

size_t countCalls(const Fill &F) {
  return repeatsOneByte(F) ? 1 : 1 + std::bit_width(F.Size / F.PatternSize - 1);
}

void enqueueFill(const Fill &F, Stream S) {
  if (repeatsOneByte(F)) {
    WEFT_CUDA(cuMemsetD8Async, F.To, uint8_t(F.Pattern[0]), F.Size, S);
    return;
  }
  // The driver fills only with short, aligned patterns. Doubling takes any.
  WEFT_CUDA(cuMemcpyAsync, F.To, F.Pattern, F.PatternSize, S);
  for (size_t Done = F.PatternSize; Done < F.Size; Done *= 2)
    WEFT_CUDA(cuMemcpyAsync, F.To + Done, F.To, std::min(Done, F.Size - Done),
              S);
}

} // namespace weft::rt::cuda
