//===- WildAccesses.cpp - Empty masks at far addresses --------------------===//
//
// In `if (id >= 16u) x = a[id - 16u]`, the first vector has no active lane, and
// its address lies gigabytes away. That does not fault, but the processor
// looks for the page each time, which can make a kernel ten times slower.
//
//===----------------------------------------------------------------------===//

#include "MaskedAccess.h"
#include "weft/Analysis/Addresses.h"
#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// Whether \p Term is a 32-bit difference that is taken as unsigned.
static bool mayHaveWrapped(Value *Term) {
  Value *Index;
  const APInt *C;
  if (!match(Term, m_ZExt(m_Value(Index))) &&
      !(match(Term, m_And(m_Value(Index), m_APInt(C))) &&
        C->getActiveBits() == 32))
    return false;
  return match(Index, m_Sub(m_Value(), m_Value())) ||
         (match(Index, m_Add(m_Value(), m_APInt(C))) &&
          C->getBitWidth() >= 32 && (*C)[31]);
}

void weft::skipWildAccesses(Function &Entry) {
  for (const MaskedAccess &A : findMaskedAccesses(Entry, Intrinsic::masked_load,
                                                  Intrinsic::masked_store)) {
    Sum Address = decompose(A.getPointer(), 64);
    if (any_of(make_first_range(Address.Terms), mayHaveWrapped))
      A.skipIfEmpty();
  }
}
