//===- PixelFormat.cpp - Between a pixel's bytes and its color ------------===//
//
// To read floats from a format of integers, or the reverse, is undefined in
// OpenCL. Here integers are the stored bits, and floats are normalized.
//
//===----------------------------------------------------------------------===//

#include "PixelFormat.h"
#include "weft/image.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft::builtins;

/// A component that is no channel is one of these.
static constexpr unsigned ZeroSource = 4, OneSource = 5;

/// Entry(Key), where First <= Key <= Last. The table is one constant with three
/// bits for each entry, so it needs no memory and folds with its key.
static Value *lookUp(AccessBuilder &B, Value *Key, uint32_t First,
                     uint32_t Last, function_ref<unsigned(uint32_t)> Entry) {
  assert(3 * (Last - First + 1) <= 64 && "the table does not fit");
  uint64_t Table = 0;
  for (uint32_t Each : seq_inclusive(First, Last))
    Table |= uint64_t(Entry(Each) & 7) << 3 * (Each - First);
  Value *Shift = B.CreateAnd(
      B.CreateMul(B.CreateSub(Key, B.getInt32(First)), B.getInt32(3)), 63);
  Value *Moved =
      B.CreateLShr(B.getInt64(Table), B.CreateZExt(Shift, B.getInt64Ty()));
  return B.CreateAnd(B.CreateTrunc(Moved, B.getInt32Ty()), 7);
}

Value *PixelFormat::byOrder(function_ref<unsigned(uint32_t)> Entry) {
  return lookUp(B, Order, WEFT_ORDER_R, WEFT_ORDER_ABGR, Entry);
}

Value *PixelFormat::byType(function_ref<unsigned(uint32_t)> Entry) {
  return lookUp(B, ChannelType, WEFT_CHANNEL_SNORM8, WEFT_CHANNEL_FLOAT, Entry);
}

PixelFormat::PixelFormat(AccessBuilder &B, Value *Format, bool AlignedPixels)
    : B(B), AlignedPixels(AlignedPixels), Order(B.CreateAnd(Format, 0xffff)),
      ChannelType(B.CreateLShr(Format, 16)) {
  ChannelShift =
      byType([](uint32_t Type) { return weft_channel_bytes(Type) / 2; });
  CountShift = byOrder(
      [](uint32_t Each) { return strlen(weft_order_channels(Each)) / 2; });
  ChannelBits = B.CreateShl(B.getInt32(8), ChannelShift);
  IsSigned = B.CreateIsNotNull(byType([](uint32_t Type) {
    return is_contained({WEFT_SCALAR_I8, WEFT_SCALAR_I16, WEFT_SCALAR_I32},
                        weft_channel_scalar(Type));
  }));
}

Value *PixelFormat::pick(Value *Index, ArrayRef<Value *> Choices) {
  Value *Chosen = Choices.back();
  for (auto [Number, Choice] : enumerate(Choices.drop_back()))
    Chosen = B.CreateSelect(B.equals(Index, Number), Choice, Chosen);
  return Chosen;
}

/// Converts the channels that the format may have, and makes the others 0.
Values PixelFormat::mapChannels(const Values &Channels, Type *Result,
                                function_ref<Value *(Value *)> Convert) {
  auto *Known = dyn_cast<ConstantInt>(CountShift);
  Values Converted = map_to_vector<4>(
      ArrayRef(Channels).take_front(Known ? 1 << Known->getZExtValue() : 4),
      Convert);
  Converted.resize(4, Constant::getNullValue(Result));
  return Converted;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// Each size of pixel gets code of its own, so that its stride is a constant.
Values PixelFormat::forPixelSize(Value *Pixels, Value *Index, Mover Move,
                                 unsigned Shift) {
  auto ThisSize = [&] {
    Type *Word = B.getIntNTy(8 << std::min(Shift, 2u));
    unsigned Count = divideCeil(1u << Shift, 4);
    return Move(Word, Count,
                B.CreateInBoundsGEP(ArrayType::get(Word, Count), Pixels,
                                    B.CreateSExt(Index, B.getInt64Ty())));
  };
  if (Shift == 4)
    return ThisSize();
  return B.branch(B.equals(B.CreateAdd(ChannelShift, CountShift), Shift),
                  ThisSize,
                  [&] { return forPixelSize(Pixels, Index, Move, Shift + 1); });
}

Align PixelFormat::getAlignment(Type *Word, unsigned Count,
                                unsigned Index) const {
  unsigned WordBytes = Word->getIntegerBitWidth() / 8;
  if (AlignedPixels)
    return commonAlignment(Align(Count * WordBytes), Index * WordBytes);
  auto *Known = dyn_cast<ConstantInt>(ChannelShift);
  return Align(Known ? 1 << Known->getZExtValue() : Count);
}

Values PixelFormat::load(Value *Pixels, Value *Index) {
  return forPixelSize(
      Pixels, Index, [&](Type *Word, unsigned Count, Value *Address) {
        Values Words(4, B.getInt32(0));
        for (unsigned I : seq(Count))
          Words[I] = B.CreateZExt(
              B.CreateAlignedLoad(
                  Word, B.CreateConstInBoundsGEP1_32(Word, Address, I),
                  getAlignment(Word, Count, I)),
              B.getInt32Ty());
        return Words;
      });
}

void PixelFormat::store(Value *Pixels, Value *Index, const Values &Words) {
  forPixelSize(Pixels, Index, [&](Type *Word, unsigned Count, Value *Address) {
    for (unsigned I : seq(Count))
      B.CreateAlignedStore(B.CreateTrunc(Words[I], Word),
                           B.CreateConstInBoundsGEP1_32(Word, Address, I),
                           getAlignment(Word, Count, I));
    return Values();
  });
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// The largest number that a channel of integers holds.
Value *PixelFormat::getLargest() {
  Value *Unused = B.CreateAdd(B.CreateSub(B.getInt32(32), ChannelBits),
                              B.CreateZExt(IsSigned, B.getInt32Ty()));
  return B.CreateLShr(B.getInt32(-1), Unused);
}

/// The linear value of each byte of sRGB.
static GlobalVariable *getLinearTable(Module &M) {
  constexpr StringLiteral Name = "weft.srgb";
  if (GlobalVariable *Table = M.getNamedGlobal(Name))
    return Table;
  auto Entries = map_to_vector(seq(256), [](int Byte) -> float {
    double C = Byte / 255.0;
    return C <= 0.04045 ? C / 12.92 : std::pow((C + 0.055) / 1.055, 2.4);
  });
  Constant *Init = ConstantDataArray::get(M.getContext(), Entries);
  return new GlobalVariable(M, Init->getType(), /*isConstant=*/true,
                            GlobalValue::InternalLinkage, Init, Name);
}

Values PixelFormat::toFloats(const Values &Integers) {
  Type *Float = B.getFloatTy();
  auto FromWords = [&] {
    return mapChannels(Integers, Float,
                       [&](Value *V) { return B.CreateBitCast(V, Float); });
  };
  auto FromHalves = [&] {
    return mapChannels(Integers, Float, [&](Value *V) {
      return B.CreateFPExt(
          B.CreateBitCast(B.CreateTrunc(V, B.getInt16Ty()), B.getHalfTy()),
          Float);
    });
  };
  // For each of the four types, the largest number times this is exactly 1.
  auto FromNormalized = [&] {
    Value *Largest = getLargest();
    Value *Scale = B.CreateFDiv(B.getFloat(1), B.CreateSIToFP(Largest, Float));
    Values Floats = mapChannels(Integers, Float, [&](Value *V) {
      auto Symmetric = [&] {
        return B.CreateBinaryIntrinsic(Intrinsic::smax, V,
                                       B.CreateNeg(Largest));
      };
      return B.CreateFMul(
          B.CreateSIToFP(B.select(IsSigned, Symmetric, V), Float), Scale);
    });
    auto Linearize = [&] {
      Value *Table = getLinearTable(*B.GetInsertBlock()->getModule());
      Values Linear = Floats;
      for (unsigned I : seq(3))
        Linear[I] = B.CreateLoad(
            Float,
            B.CreateInBoundsGEP(Float, Table, B.CreateAnd(Integers[I], 255)));
      return Linear;
    };
    return B.branch(B.CreateIsNotNull(byOrder(weft_order_is_srgb)), Linearize,
                    [&] { return Floats; });
  };
  return B.branch(B.equals(ChannelBits, 32), FromWords, [&] {
    return B.branch(B.equals(ChannelType, WEFT_CHANNEL_HALF), FromHalves,
                    FromNormalized);
  });
}

Values PixelFormat::decode(const Values &Words, Type *Component) {
  Value *Unused = B.CreateSub(B.getInt32(32), ChannelBits);
  unsigned Next = 0;
  Values Integers = mapChannels(Words, B.getInt32Ty(), [&](Value *) {
    unsigned I = Next++;
    Value *Word = pick(ChannelShift, {Words[0], Words[I / 2], Words[I]});
    Value *Above = B.CreateSub(
        Unused, B.CreateAnd(B.CreateMul(ChannelBits, B.getInt32(I)), 31));
    Value *AtTop = B.CreateShl(Word, Above);
    return B.select(
        IsSigned, [&] { return B.CreateAShr(AtTop, Unused); },
        B.CreateLShr(AtTop, Unused));
  });
  return Component->isFloatTy() ? toFloats(Integers) : Integers;
}

/// The channel that gives component \p Index of a color.
static unsigned getSource(uint32_t Order, unsigned Index) {
  if (Order == WEFT_ORDER_INTENSITY ||
      (Order == WEFT_ORDER_LUMINANCE && Index < 3))
    return 0;
  size_t Channel = StringRef(weft_order_channels(Order)).find("rgba"[Index]);
  if (Channel != StringRef::npos)
    return Channel;
  return Index < 3 ? ZeroSource : OneSource;
}

Value *PixelFormat::toColor(const Values &Channels) {
  Type *Ty = Channels.front()->getType();
  Values Sources = Channels;
  Sources.append({Constant::getNullValue(Ty),
                  Ty->isFloatTy() ? B.getFloat(1) : B.getInt32(1)});
  Value *Color = PoisonValue::get(FixedVectorType::get(Ty, 4));
  for (unsigned I : seq(4)) {
    Value *Source = byOrder([&](uint32_t Each) { return getSource(Each, I); });
    Color = B.CreateInsertElement(Color, pick(Source, Sources), I);
  }
  return Color;
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

Values PixelFormat::toChannels(Value *Color) {
  Values Components = map_to_vector<4>(
      seq(4), [&](unsigned I) { return B.CreateExtractElement(Color, I); });
  return map_to_vector<4>(seq(4), [&](unsigned I) {
    Value *Source = byOrder([&](uint32_t Each) {
      StringRef Letters = weft_order_channels(Each);
      return I < Letters.size() ? StringRef("rgba").find(Letters[I]) : 0;
    });
    return pick(Source, Components);
  });
}

Values PixelFormat::fromFloats(const Values &Floats) {
  Type *Word = B.getInt32Ty();
  auto ToWords = [&] {
    return mapChannels(Floats, Word,
                       [&](Value *V) { return B.CreateBitCast(V, Word); });
  };
  auto ToHalves = [&] {
    return mapChannels(Floats, Word, [&](Value *V) {
      return B.CreateZExt(
          B.CreateBitCast(B.CreateFPTrunc(V, B.getHalfTy()), B.getInt16Ty()),
          Word);
    });
  };
  auto ToNormalized = [&] {
    Value *Largest = getLargest();
    Value *High = B.CreateSIToFP(Largest, B.getFloatTy());
    Value *Low = B.select(
        IsSigned,
        [&] { return B.CreateSIToFP(B.CreateNot(Largest), B.getFloatTy()); },
        B.getFloat(0));
    return mapChannels(Floats, Word, [&](Value *V) {
      auto ZeroForNaN = [&] {
        return B.CreateSelect(B.CreateFCmpORD(V, V), V, B.getFloat(0));
      };
      Value *Scaled = B.CreateFMul(B.select(IsSigned, ZeroForNaN, V), High);
      return B.CreateFPToSI(
          B.CreateUnaryIntrinsic(Intrinsic::rint, B.clamp(Scaled, Low, High)),
          Word);
    });
  };
  return B.branch(B.equals(ChannelBits, 32), ToWords, [&] {
    return B.branch(B.equals(ChannelType, WEFT_CHANNEL_HALF), ToHalves,
                    ToNormalized);
  });
}

Values PixelFormat::encode(const Values &Channels) {
  auto Saturate = [&](Value *V) {
    Value *Largest = getLargest();
    return B.select(
        IsSigned, [&] { return B.clamp(V, B.CreateNot(Largest), Largest); },
        B.CreateBinaryIntrinsic(Intrinsic::umin, V, Largest));
  };
  Values Integers = Channels.front()->getType()->isFloatTy()
                        ? fromFloats(Channels)
                        : mapChannels(Channels, B.getInt32Ty(), Saturate);
  // The words that \p Integers make if each has \p Bits. A store drops those
  // channels that the format lacks.
  auto Pack = [&](unsigned Bits) {
    Values Words(4, B.getInt32(0));
    for (auto [I, V] : enumerate(Integers)) {
      Value *&Word = Words[I * Bits / 32];
      Value *Field = B.CreateAnd(V, maskTrailingOnes<uint32_t>(Bits));
      Word = B.CreateOr(B.CreateShl(Field, I * Bits % 32), Word);
    }
    return Words;
  };
  return B.branch(
      B.equals(ChannelBits, 32), [&] { return Integers; },
      [&] {
        return B.branch(
            B.equals(ChannelBits, 16), [&] { return Pack(16); },
            [&] { return Pack(8); });
      });
}
