//===- Relational.cpp - Comparisons, classification and selection ---------===//

#include "Builtin.h"

using namespace llvm;
using namespace weft::builtins;

/// True is 1 in a scalar, and all ones in a vector.
static Value *createTruth(BuiltinCall &C, Value *Condition) {
  if (auto *Vector = dyn_cast<VectorType>(C.type()))
    return C.CreateSExt(Condition, VectorType::getInteger(Vector));
  return C.CreateZExt(Condition, C.getInt32Ty());
}

template <CmpInst::Predicate Predicate>
static Value *emitCompare(BuiltinCall &C) {
  return createTruth(C, C.CreateFCmp(Predicate, C.Args[0], C.Args[1]));
}

template <FPClassTest Class> static Value *emitClassify(BuiltinCall &C) {
  return createTruth(C, C.createIsFPClass(C.Args[0], Class));
}

static Value *emitSignBit(BuiltinCall &C) {
  return createTruth(C, C.CreateIsNeg(C.getBits(C.Args[0])));
}

template <Instruction::BinaryOps Op> static Value *emitVote(BuiltinCall &C) {
  Value *Bits = C.getComponent(C.Args[0], 0);
  for (unsigned I = 1; I < getWidth(C.type()); ++I)
    Bits = C.CreateBinOp(Op, Bits, C.getComponent(C.Args[0], I));
  return C.CreateZExt(C.CreateIsNeg(Bits), C.getInt32Ty());
}

static Value *emitBitSelect(BuiltinCall &C) {
  Value *X = C.getBits(C.Args[0]);
  Value *Changed = C.CreateXor(X, C.getBits(C.Args[1]));
  return C.CreateBitCast(
      C.CreateXor(X, C.CreateAnd(Changed, C.getBits(C.Args[2]))), C.type());
}

static Value *emitSelect(BuiltinCall &C) {
  Value *Mask = C.getBits(C.Args[2]);
  if (getWidth(Mask->getType()) != getWidth(C.type()))
    return nullptr;
  return C.CreateSelect(C.type()->isVectorTy() ? C.CreateIsNeg(Mask)
                                               : C.CreateIsNotNull(Mask),
                        C.Args[1], C.Args[0]);
}

ArrayRef<Builtin> weft::builtins::getRelationalBuiltins() {
  static constexpr Builtin Table[] = {
      {"all", "i", emitVote<Instruction::And>},
      {"any", "i", emitVote<Instruction::Or>},
      {"bitselect", "ggg", emitBitSelect},
      {"isequal", "ff", emitCompare<CmpInst::FCMP_OEQ>},
      {"isfinite", "f", emitClassify<fcFinite>},
      {"isgreater", "ff", emitCompare<CmpInst::FCMP_OGT>},
      {"isgreaterequal", "ff", emitCompare<CmpInst::FCMP_OGE>},
      {"isinf", "f", emitClassify<fcInf>},
      {"isless", "ff", emitCompare<CmpInst::FCMP_OLT>},
      {"islessequal", "ff", emitCompare<CmpInst::FCMP_OLE>},
      {"islessgreater", "ff", emitCompare<CmpInst::FCMP_ONE>},
      {"isnan", "f", emitClassify<fcNan>},
      {"isnormal", "f", emitClassify<fcNormal>},
      {"isnotequal", "ff", emitCompare<CmpInst::FCMP_UNE>},
      {"isordered", "ff", emitCompare<CmpInst::FCMP_ORD>},
      {"isunordered", "ff", emitCompare<CmpInst::FCMP_UNO>},
      {"select", "ggv", emitSelect},
      {"signbit", "f", emitSignBit},
  };
  return Table;
}
