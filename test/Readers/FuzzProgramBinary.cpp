// No fuzzer guesses a checksum, so the input is also given a right one.

#include "weft/Driver/ProgramBinary.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace weft;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Content(Data, Size);
  consumeError(readProgramBinary(Content).takeError());

  std::string Bytes = "WEFTPROGchecksum" + Content.str();
  support::endian::write64le(&Bytes[8], xxh3_64bits(Content));
  auto Binary = expectedToOptional(readProgramBinary(Bytes));
  if (Binary && writeProgramBinary(*Binary) != Bytes)
    std::abort();
  return 0;
}
