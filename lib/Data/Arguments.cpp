//===- Arguments.cpp - Kernel arguments from text -------------------------===//

#include "weft/Data/Arguments.h"
#include "weft/Data/Npy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <random>

using namespace llvm;
using namespace weft;

static Error parseFloat(StringRef Text, Array &Data, size_t Index) {
  APFloat Value(Data.getType().getSemantics());
  // A literal copied from a kernel may have a suffix.
  if (Text.size() > 1 && !isAlpha(Text.end()[-2]))
    Text.consume_back("f");
  auto Status = expectedToOptional(
      Value.convertFromString(Text, APFloat::rmNearestTiesToEven));
  if (!Status || (Value.isFinite() && none_of(Text, isDigit)))
    return createStringError("'" + Text + "' is not a number");
  if (*Status & APFloat::opOverflow)
    return createStringError(Text + " does not fit in a " +
                             Data.getType().Name);
  Data.setFloat(Index, Value);
  return Error::success();
}

static Error parseInteger(StringRef Text, Array &Data, size_t Index) {
  StringRef Digits = Text;
  bool IsNegative = !Digits.consume_front("+") && Digits.consume_front("-");
  // A leading zero does not mean octal.
  unsigned Radix = Digits.consume_front_insensitive("0x") ? 16 : 10;
  APInt Value;
  if (Digits.getAsInteger(Radix, Value))
    return createStringError("'" + Text + "' is not an integer");
  Value = Value.zext(Value.getBitWidth() + 65);
  if (IsNegative)
    Value.negate();
  const ScalarType &Type = Data.getType();
  if (Type.Kind == 'i' ? !Value.isSignedIntN(Type.Bytes * 8)
                       : !Value.isIntN(Type.Bytes * 8))
    return createStringError(Text + " is outside the range of " + Type.Name);
  Data.setInteger(Index, Value.trunc(64).getZExtValue());
  return Error::success();
}

/// A vector of three takes the room of four.
static uint64_t getStoredComponents(const weft_param &Param) {
  return PowerOf2Ceil(Param.components);
}

static Expected<Array> parseNumbers(const weft_param &Param, StringRef Text) {
  if (Param.scalar == WEFT_SCALAR_OTHER)
    return createStringError("expected a .npy file of " + Twine(Param.size) +
                             " bytes");
  SmallVector<StringRef> Numbers;
  Text.split(Numbers, ',');
  if (Numbers.size() == 1)
    Numbers.assign(Param.components, Text);
  if (Numbers.size() != Param.components)
    return createStringError("expected %u number%s, not %zu", Param.components,
                             Param.components == 1 ? "" : "s", Numbers.size());
  Expected<Array> Data =
      Array::create(weft_scalar(Param.scalar), getStoredComponents(Param));
  if (!Data)
    return Data;
  auto *Parse = Data->getType().Kind == 'f' ? parseFloat : parseInteger;
  for (auto [Index, Number] : enumerate(Numbers))
    if (Error Err = Parse(Number, *Data, Index))
      return Err;
  return Data;
}

static Expected<Array> loadFile(const weft_param &Param, StringRef Path) {
  if (sys::fs::get_file_type(Path) == sys::fs::file_type::character_file)
    return createStringError("'" + Path + "' is a device, not a .npy file");
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<Array> Data = readNpy((*File)->getBuffer());
  if (!Data)
    return createFileError(Path, Data.takeError());

  auto Wanted = weft_scalar(Param.scalar);
  if (Wanted != WEFT_SCALAR_OTHER && Data->getScalar() != Wanted)
    return createStringError("'" + Path + "' holds " + Data->getType().Name +
                             ", not " + getScalarType(Wanted).Name);
  if (Param.kind == WEFT_PARAM_VALUE && Data->getBytes().size() != Param.size)
    return createStringError("'" + Path + "' holds " +
                             Twine(Data->getBytes().size()) + " bytes, not " +
                             Twine(Param.size));
  // Rows of three would be read as rows of four, without any other sign.
  if (Data->size() % getStoredComponents(Param) ||
      (Param.components == 3 && Data->getShape().size() > 1 &&
       Data->getShape().back() == 3))
    return createStringError("'" + Path + "' does not hold whole vectors of " +
                             Twine(getStoredComponents(Param)) + " numbers");
  return Data;
}

static void fillRandomly(Array &Data, uint64_t Seed) {
  // The standard fixes this engine's sequence, but not any distribution's.
  std::mt19937_64 Engine(Seed);
  bool IsFloat = Data.getType().Kind == 'f';
  int Bits = APFloat::semanticsPrecision(Data.getType().getSemantics());
  for (size_t I : seq(Data.size())) {
    if (IsFloat)
      Data.setFloat(I, APFloat(std::ldexp(Engine() >> (64 - Bits), -Bits)));
    else
      Data.setInteger(I, Engine());
  }
}

static Expected<Array> generate(const weft_param &Param, StringRef Pattern,
                                StringRef Extents, uint64_t Seed) {
  SmallVector<uint64_t> Shape;
  for (StringRef Extent : split(Extents, 'x'))
    if (!to_integer(Extent, Shape.emplace_back(), 10) || !Shape.back())
      return createStringError("'" + Extents + "' is not a positive count");
  if (Shape.empty())
    return createStringError("expected a count after '" + Pattern + ":'");
  if (Pattern == "bytes")
    return Array::create(WEFT_SCALAR_U8, Shape);
  if (Param.scalar == WEFT_SCALAR_OTHER)
    return createStringError(
        "its elements are not numbers, so give bytes:N or "
        "a .npy file, or name their type as in zeros:N:float");
  if (Param.components > 1)
    Shape.push_back(getStoredComponents(Param));

  Expected<Array> Data = Array::create(weft_scalar(Param.scalar), Shape);
  if (Data && Pattern == "iota")
    for (size_t I : seq(Data->size()))
      Data->setInteger(I, I);
  if (Data && Pattern == "random")
    fillRandomly(*Data, Seed + xxh3_64bits(Param.name));
  return Data;
}

static Expected<Array> parseData(const weft_param &Param, StringRef Text,
                                 uint64_t Seed) {
  if (Text.ends_with_insensitive(".npy"))
    return loadFile(Param, Text);
  if (Param.kind == WEFT_PARAM_VALUE)
    return parseNumbers(Param, Text);
  auto [Pattern, Extents] = Text.split(':');
  if (is_contained({"zeros", "iota", "random", "bytes"}, Pattern))
    return generate(Param, Pattern, Extents, Seed);
  if (sys::fs::exists(Text))
    return loadFile(Param, Text);
  return createStringError("expected a .npy file, zeros:N, iota:N or random:N, "
                           "not '" +
                           Text + "'");
}

static bool isPattern(StringRef Text) {
  return is_contained({"zeros", "iota", "random"}, Text.split(':').first);
}

/// `[FORMAT:]FILE` or `[FORMAT:]PATTERN:SHAPE`.
static Error parseImage(weft_param Param, StringRef Text, uint64_t Seed,
                        ArgumentValue &Value) {
  std::optional<ImageFormat> Format;
  if (Text.contains(':') && !isPattern(Text) && !sys::fs::exists(Text)) {
    if (Error Err = parseImageFormat(Text.split(':').first).moveInto(Format))
      return Err;
    Text = Text.split(':').second;
  }
  if (isPattern(Text)) {
    Format = Format.value_or(ImageFormat{WEFT_ORDER_RGBA, WEFT_CHANNEL_FLOAT});
    Param.scalar = weft_channel_scalar(Format->Type);
    Param.components = Format->getChannels();
  }
  auto Type = weft_image_type(weft_image_type_of_flags(Param.flags));
  if (Error Err = parseData(Param, Text, Seed).moveInto(Value.Data))
    return Err;
  if (unsigned Axes = weft_image_coordinates(Type);
      isPattern(Text) && Text.count('x') + 1 != Axes)
    return createStringError("expected a shape of " + Twine(Axes) +
                             " sizes, of which the last is the width");
  return describeAsImage(*Value.Data, Type, Format).moveInto(Value.Image);
}

static Error parseArgument(const weft_param &Param, StringRef Text,
                           uint64_t Seed, ArgumentValue &Value) {
  if (weft_image_type_of_flags(Param.flags))
    return parseImage(Param, Text, Seed, Value);
  if (weft_param_is_sampler(&Param)) {
    Expected<uint32_t> Bits = parseSampler(Text);
    return Bits ? parseNumbers(Param, utostr(*Bits)).moveInto(Value.Data)
                : Bits.takeError();
  }
  if (Param.kind != WEFT_PARAM_LOCAL)
    return parseData(Param, Text, Seed).moveInto(Value.Data);
  StringRef Bytes = Text;
  if (!Bytes.consume_front("local:") ||
      !to_integer(Bytes, Value.LocalBytes, 10) || !Value.LocalBytes)
    return createStringError("expected local:BYTES, not '" + Text + "'");
  return Error::success();
}

/// Gives a buffer the type of a last `:TYPE`, and takes that from \p Text.
static void consumeType(weft_param &Param, StringRef &Text) {
  auto [Rest, Name] = Text.rsplit(':');
  for (unsigned Scalar :
       seq_inclusive<unsigned>(WEFT_SCALAR_I8, WEFT_SCALAR_F64))
    if (Param.kind != WEFT_PARAM_VALUE &&
        Name == getScalarType(weft_scalar(Scalar)).Name) {
      Param.scalar = Scalar;
      Param.components = 1;
      Text = Rest;
    }
}

static Error parseSetting(weft_param Param, StringRef Text, uint64_t Seed,
                          bool EitherSign, ArgumentValue &Value) {
  consumeType(Param, Text);
  Error Err = parseArgument(Param, Text, Seed, Value);
  if (!Err || !EitherSign || Param.scalar < WEFT_SCALAR_I8 ||
      Param.scalar > WEFT_SCALAR_U64)
    return Err;
  // Each signed type comes just before its unsigned one.
  Param.scalar = WEFT_SCALAR_I8 + ((Param.scalar - WEFT_SCALAR_I8) ^ 1);
  if (errorToBool(parseArgument(Param, Text, Seed, Value)))
    return Err;
  consumeError(std::move(Err));
  return Error::success();
}

static ArrayRef<weft_param> getParams(const weft_kernel &Kernel) {
  return {Kernel.params, weft_argument_count(&Kernel)};
}

Expected<unsigned> weft::findParameter(const weft_kernel &Kernel,
                                       StringRef Name) {
  SmallVector<StringRef> Names;
  for (const weft_param &Param : getParams(Kernel)) {
    if (Param.name == Name)
      return Names.size();
    Names.push_back(Param.name);
  }
  return createStringError("kernel '" + Twine(Kernel.name) +
                           "' has no parameter '" + Name + "'; it has " +
                           (Names.empty() ? "none" : join(Names, ", ")));
}

Expected<std::vector<ArgumentValue>>
weft::parseArguments(const weft_kernel &Kernel, ArrayRef<std::string> Settings,
                     uint64_t Seed, bool EitherSign) {
  std::vector<std::optional<StringRef>> Texts(getParams(Kernel).size());
  for (StringRef Setting : Settings) {
    auto [Name, Text] = Setting.split('=');
    if (Text.empty())
      return createStringError("expected NAME=VALUE, not '" + Setting + "'");
    Expected<unsigned> Index = findParameter(Kernel, Name);
    if (!Index)
      return Index.takeError();
    if (Texts[*Index])
      return createStringError("argument '" + Name + "' is given twice");
    Texts[*Index] = Text;
  }

  std::vector<ArgumentValue> Values(Texts.size());
  for (auto [Param, Text, Value] : zip(getParams(Kernel), Texts, Values)) {
    std::string Subject =
        formatv("argument '{0}' ({1})", Param.name, Param.type_name);
    if (!Text)
      return createStringError(Subject + " is missing");
    if (Error Err = parseSetting(Param, *Text, Seed, EitherSign, Value))
      return createStringError(Subject + ": " + toString(std::move(Err)));
  }
  return Values;
}

Expected<SmallVector<uint64_t, 3>> weft::parseSizes(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, ',');
  SmallVector<uint64_t, 3> Sizes;
  for (StringRef Part : Parts)
    if (Parts.size() > 3 || !to_integer(Part, Sizes.emplace_back(), 10))
      return createStringError("expected X[,Y[,Z]], not '" + Text + "'");
  return Sizes;
}
