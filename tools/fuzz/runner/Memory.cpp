#include "Memory.h"
#include "Subject.h"

#include <sys/mman.h>

using namespace weft::fuzz;

Buffer weft::fuzz::createBuffer(size_t Bytes, Contents Kind, uint32_t Seed) {
  constexpr size_t Guard = 1 << 20;
  void *Mapping = mmap(nullptr, Bytes + 2 * Guard, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Mapping == MAP_FAILED)
    fail("cannot map a buffer");
  Buffer Words(static_cast<uint32_t *>(Mapping) + Guard / 4, Bytes / 4);
  if (mprotect(Words.data(), Bytes, PROT_READ | PROT_WRITE))
    fail("cannot map a buffer");

  uint64_t State = Seed;
  for (uint32_t &Word : Words) {
    State = State * 6364136223846793005u + 1442695040888963407u;
    Word = State >> 32;
    if (Kind == Contents::Floats)
      Word = (Word & 0x87ffffff) + (120 << 23);
  }
  return Words;
}

Buffer weft::fuzz::makeReadOnly(Buffer B) {
  mprotect(B.data(), B.size_bytes(), PROT_READ);
  return B;
}
