// Turns what a GPU's printf has recorded into text. Nothing here needs a
// driver.

#ifndef WEFT_RUNTIME_CUDA_PRINTRECORD_H
#define WEFT_RUNTIME_CUDA_PRINTRECORD_H

#include <cstdio>
#include <string_view>

namespace weft::rt::cuda {

/// Prints each weft_gpu_print_record at the start of \p Memory, and returns the
/// bytes that they take. A faulty kernel may have left anything there.
size_t printRecords(std::string_view Memory, FILE *To);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_PRINTRECORD_H
