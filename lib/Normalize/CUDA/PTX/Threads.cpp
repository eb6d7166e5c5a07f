//===- Threads.cpp - PTX's warp operations, barriers and exits ------------===//

#include "Emitter.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// The mask, which is operand \p N. The forms from before `.sync` wait for no
/// thread, which is what an empty mask means to Weft.
static Value *readMembers(Emitter &E, unsigned N) {
  return E.take("sync") ? E.read(N, B32) : E.B.getInt32(0);
}

static void writeBoth(Emitter &E, Value *Pair) {
  Value *First = E.B.CreateExtractValue(Pair, 0);
  E.writePair(First, E.B.CreateExtractValue(Pair, 1));
}

static void emitShuffle(Emitter &E) {
  StringRef Mode = E.require({"up", "down", "bfly", "idx"});
  writeBoth(E, callNVVM(E.B, "shfl.sync." + Mode + ".i32p",
                        {readMembers(E, 4), E.read(1), E.read(2), E.read(3)}));
}

static void emitVote(Emitter &E) {
  StringRef Mode = E.getType() == B32 ? E.require({"ballot"})
                                      : E.require({"all", "any", "uni"});
  SmallVector<Value *> Args = {E.read(1, Pred)};
  if (!E.take("sync"))
    return E.write(callNVVM(E.B, "vote." + Mode, Args));
  Args.insert(Args.begin(), E.read(2, B32));
  E.write(callNVVM(E.B, "vote." + Mode + ".sync", Args));
}

static void emitMatch(Emitter &E) {
  E.require({"sync"});
  StringRef Mode = E.require({"any", "all"});
  Value *Result =
      callNVVM(E.B,
               "match." + Mode + ".sync.i" + Twine(getWidth(E.getType())) +
                   (Mode == "all" ? "p" : ""),
               {E.read(2, B32), E.read(1)});
  if (Mode == "all")
    return writeBoth(E, Result);
  E.write(Result);
}

static void emitReduction(Emitter &E) {
  E.require({"sync"});
  StringRef Op = E.require({"add", "min", "max", "and", "or", "xor"});
  bool IsUnsigned = Op.starts_with("m") && !E.isSigned();
  E.write(callNVVM(E.B, "redux.sync." + Twine(IsUnsigned ? "u" : "") + Op,
                   {E.read(1), E.read(2)}));
}

static void emitActiveMask(Emitter &E) { E.write(callNVVM(E.B, "activemask")); }

/// The first lane wins.
static void emitElection(Emitter &E) {
  IRBuilderBase &B = E.B;
  E.require({"sync"});
  Value *Present =
      callNVVM(B, "vote.ballot.sync", {E.read(1, B32), B.getTrue()});
  Value *First =
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Present, B.getFalse());
  E.writePair(First, B.CreateICmpEQ(First, readSpecialRegister(B, "%laneid")));
}

/// Only for all threads of the block, so none has a count of them.
static void emitBarrier(Emitter &E) {
  if (E.take("warp")) {
    E.require({"sync"});
    callNVVM(E.B, "bar.warp.sync", E.read(0, B32));
    return;
  }
  E.take("cta");
  E.take("aligned");
  E.require({"sync"});
  callNVVM(E.B, "barrier.cta.sync.all", E.read(0, B32));
}

static void emitCountingBarrier(Emitter &E) {
  E.take("cta");
  E.take("aligned");
  E.require({"red"});
  StringRef Op =
      E.getType() == U32 ? E.require({"popc"}) : E.require({"and", "or"});
  if (E.getNumOperands() > 3)
    return;
  E.write(callNVVM(E.B, "barrier.cta.red." + Op + ".all",
                   {E.read(1, B32), E.read(2, Pred)}));
}

static void emitSleep(Emitter &E) { callNVVM(E.B, "nanosleep", E.read(0)); }

static void emitExit(Emitter &E) { callNVVM(E.B, "exit"); }

static void emitTrap(Emitter &E) { E.B.CreateIntrinsic(Intrinsic::trap, {}); }

ArrayRef<InstructionRow> ptx::getThreadInstructions() {
  static constexpr InstructionRow Rows[] = {
      {"activemask", emitActiveMask, {B32}},
      {"bar", emitBarrier},
      {"bar", emitCountingBarrier, {U32 | Pred}},
      {"barrier", emitBarrier},
      {"barrier", emitCountingBarrier, {U32 | Pred}},
      {"elect", emitElection},
      {"exit", emitExit},
      {"match", emitMatch, {B32 | B64}},
      {"nanosleep", emitSleep, {U32}},
      {"redux", emitReduction, {Words | B32}},
      {"shfl", emitShuffle, {B32}},
      {"trap", emitTrap},
      {"vote", emitVote, {B32 | Pred}}};
  return Rows;
}
