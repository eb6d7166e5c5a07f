// Whatever the reader accepts must survive being written and read again.

#include "weft/Data/Npy.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace weft;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::optional<Array> First = expectedToOptional(readNpy({Data, Size}));
  if (!First)
    return 0;
  std::string Bytes;
  raw_string_ostream OS(Bytes);
  writeNpy(*First, OS);
  std::optional<Array> Second = expectedToOptional(readNpy(Bytes));
  if (!Second || First->getBytes() != Second->getBytes() ||
      First->getShape() != Second->getShape() ||
      First->getScalar() != Second->getScalar())
    std::abort();
  return 0;
}
