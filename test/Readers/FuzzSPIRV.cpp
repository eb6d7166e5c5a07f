// A module must be refused, or give IR that Normalize can take.

#include "weft/Codegen/Backend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/SPIRV/SPIRV.h"
#include <random>

using namespace llvm;
using namespace weft;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Bytes(Data, Size);
  SPIRVOptions Options;
  if (Size % 8 && getSPIRVConstantSize(Bytes, 1))
    Options.Constants[1] = "0x5";
  LLVMContext Context;
  logDiagnostics(Context, nulls());
  auto M = readSPIRV({Bytes, "input"}, Options, Context);
  std::string Message =
      toString(M ? prepareKernels(**M, {}, /*ForGPU=*/false) : M.takeError());
  if (StringRef(Message).contains("internal error"))
    report_fatal_error(Twine(Message));
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(char *Data, size_t Size, size_t MaxSize);

/// Most changes of bytes only break the module's framing, so most changes here
/// are to one instruction.
extern "C" size_t LLVMFuzzerCustomMutator(char *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  std::minstd_rand Random(Seed);
  std::vector<uint32_t> Words(Size / 4);
  std::copy_n(Data, 4 * Words.size(), reinterpret_cast<char *>(Words.data()));
  std::vector<MutableArrayRef<uint32_t>> Instructions;
  for (size_t At = 5, Length; At < Words.size(); At += Length) {
    Length = std::clamp<size_t>(Words[At] >> 16, 1, Words.size() - At);
    Instructions.emplace_back(&Words[At], Length);
  }
  if (Instructions.empty() || Random() % 8 == 0)
    return LLVMFuzzerMutate(Data, Size, MaxSize);

  size_t Index = Random() % Instructions.size();
  MutableArrayRef<uint32_t> Chosen = Instructions[Index];
  std::vector<uint32_t> Other = Instructions[Random() % Instructions.size()];
  uint32_t &Word = Chosen[Random() % Chosen.size()];
  auto Start = Words.begin() + (Chosen.data() - Words.data());
  switch (Random() % 7) {
  case 0:
    Word = Other[Random() % Other.size()];
    break;
  case 1:
    Word += Random() % 9 - 4;
    break;
  case 2:
    Word = Random() % 256;
    break;
  case 3:
    Chosen[0] = Chosen.size() << 16 |
                (Random() % 4 ? Random() % 410 : Other[0] & 0xffff);
    break;
  case 4:
    Words.erase(Start, Start + Chosen.size());
    break;
  case 5:
    Words.insert(Start, Other.begin(), Other.end());
    break;
  default:
    Chosen[0] += 1 << 16;
    Words.insert(Start + Chosen.size(), Other.back());
  }
  Size = std::min(4 * Words.size(), MaxSize);
  std::copy_n(reinterpret_cast<char *>(Words.data()), Size, Data);
  return Size;
}
