//===- Npy.cpp - NumPy's file format --------------------------------------===//
//
// A file is a magic string, a version, the length of a header, the header, and
// the elements. The header is a Python dictionary:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
//
//===----------------------------------------------------------------------===//

#include "weft/Data/Npy.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Magic = "\x93NUMPY";
static constexpr unsigned MaxDimensions = 64;

namespace {

struct Header {
  std::optional<StringRef> Type;
  std::optional<bool> FortranOrder;
  std::optional<SmallVector<uint64_t>> Shape;
};

class HeaderParser {
public:
  explicit HeaderParser(StringRef Text) : Rest(Text) {}

  Expected<Header> parse() {
    Header H;
    bool Valid = accept("{") && parseList("}", [&] { return parseEntry(H); });
    if (IsStructured)
      return createStringError("it holds a structured array; save its bytes "
                               "with array.view(numpy.uint8)");
    if (!Valid || !H.Type || !H.FortranOrder || !H.Shape)
      return createStringError("its header is malformed");
    return H;
  }

private:
  bool accept(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  /// Items that commas separate, and that one may follow.
  bool parseList(StringRef End, function_ref<bool()> ParseItem) {
    while (!accept(End)) {
      if (!ParseItem())
        return false;
      if (!accept(","))
        return accept(End);
    }
    return true;
  }

  std::optional<StringRef> parseString() {
    for (StringRef Quote : {"'", "\""}) {
      if (accept(Quote)) {
        StringRef Text;
        std::tie(Text, Rest) = Rest.split(Quote);
        return Text;
      }
    }
    return std::nullopt;
  }

  bool parseExtent(SmallVectorImpl<uint64_t> &Shape) {
    if (Shape.size() == MaxDimensions ||
        Rest.consumeInteger(10, Shape.emplace_back()))
      return false;
    accept("L"); // Python 2 marked long integers.
    return true;
  }

  bool parseEntry(Header &H) {
    std::optional<StringRef> Key = parseString();
    if (!accept(":"))
      return false;
    if (Key == "descr") {
      IsStructured = accept("[");
      H.Type = parseString();
      return !IsStructured && H.Type;
    }
    if (Key == "fortran_order") {
      H.FortranOrder = accept("True");
      return *H.FortranOrder || accept("False");
    }
    H.Shape.emplace();
    return Key == "shape" && accept("(") &&
           parseList(")", [&] { return parseExtent(*H.Shape); });
  }

  StringRef Rest;
  bool IsStructured = false;
};

struct ElementType {
  weft_scalar Scalar;
  bool IsComplex;
  bool IsBoolean;
  bool IsSwapped;
};

} // namespace

static Expected<ElementType> parseType(StringRef Text) {
  StringRef Rest = Text.ltrim("<>|=");
  char Kind = Rest.empty() ? '?' : Rest.front();
  bool IsComplex = Kind == 'c', IsBoolean = Kind == 'b';
  std::optional<weft_scalar> Scalar;
  if (unsigned Bytes; to_integer(Rest.substr(1), Bytes, 10)) {
    if (IsComplex)
      Scalar = Bytes % 8 ? std::nullopt : findScalar('f', Bytes / 2);
    else
      Scalar = findScalar(IsBoolean && Bytes == 1 ? 'u' : Kind, Bytes);
  }
  if (!Scalar)
    return createStringError("its type, '" + Text.take_front(32) +
                             "', is not a number that kernels have");
  char Foreign = endianness::native == endianness::little ? '>' : '<';
  return ElementType{*Scalar, IsComplex, IsBoolean, Text.starts_with(Foreign)};
}

/// Copies elements whose first index varies fastest to ones whose last does.
static void copyTransposed(char *To, StringRef From, ArrayRef<uint64_t> Shape,
                           size_t ElementBytes) {
  for (size_t I : seq(From.size() / ElementBytes)) {
    size_t Rest = I, Target = 0;
    for (uint64_t Extent : Shape) {
      Target = Target * Extent + Rest % Extent;
      Rest /= Extent;
    }
    std::memcpy(To + Target * ElementBytes, From.data() + I * ElementBytes,
                ElementBytes);
  }
}

static Expected<Array> readElements(const Header &H, StringRef Elements) {
  Expected<ElementType> Type = parseType(*H.Type);
  if (!Type)
    return Type.takeError();
  SmallVector<uint64_t> Shape = *H.Shape;
  if (Type->IsComplex)
    Shape.push_back(2);
  std::optional<uint64_t> Size = Array::getByteCount(Type->Scalar, Shape);
  if (!Size)
    return createStringError("its shape is impossibly large");
  if (*Size != Elements.size())
    return createStringError("its shape needs " + Twine(*Size) +
                             " bytes of data, but it has " +
                             Twine(Elements.size()));

  Expected<Array> Result = Array::create(Type->Scalar, Shape);
  if (!Result)
    return Result;
  if (Type->IsComplex)
    Result->setMeaning(Meaning::ComplexNumbers);
  if (Type->IsBoolean)
    Result->setMeaning(Meaning::Booleans);
  size_t Bytes = Result->getType().Bytes;
  if (*H.FortranOrder)
    copyTransposed(Result->data(), Elements, *H.Shape,
                   Type->IsComplex ? 2 * Bytes : Bytes);
  else
    copy(Elements, Result->data());
  if (Type->IsSwapped)
    for (size_t I = 0; I != *Size; I += Bytes)
      std::reverse(Result->data() + I, Result->data() + I + Bytes);
  return Result;
}

Expected<Array> weft::readNpy(StringRef Bytes) {
  if (Bytes.starts_with("PK"))
    return createStringError("it is a zip archive, such as a .npz; save one "
                             "array with numpy.save");
  if (Bytes.starts_with("\x1f\x8b"))
    return createStringError("it is compressed with gzip");
  if (!Bytes.consume_front(Magic))
    return createStringError("it is not a .npy file");

  DataExtractor Reader(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor Position(0);
  unsigned Major = Reader.getU8(Position), Minor = Reader.getU8(Position);
  if (Position && (Major < 1 || Major > 3 || Minor))
    return createStringError("its format version, %u.%u, is unknown", Major,
                             Minor);
  StringRef Text = Reader.getBytes(
      Position, Major == 1 ? Reader.getU16(Position) : Reader.getU32(Position));
  if (errorToBool(Position.takeError()))
    return createStringError("it ends within its header");

  Expected<Header> H = HeaderParser(Text).parse();
  if (!H)
    return H.takeError();
  return readElements(*H, Bytes.drop_front(Position.tell()));
}

void weft::writeNpy(const Array &Data, raw_ostream &OS) {
  char Kind = Data.getType().Kind;
  unsigned Bytes = Data.getType().Bytes;
  ArrayRef<uint64_t> Shape = Data.getShape();
  if (Data.getMeaning() == Meaning::Booleans)
    Kind = 'b';
  if (Data.getMeaning() == Meaning::ComplexNumbers) {
    Kind = 'c';
    Bytes *= Shape.consume_back();
  }

  std::string Text;
  raw_string_ostream Dictionary(Text);
  Dictionary << "{'descr': '"
             << (endianness::native == endianness::little ? '<' : '>') << Kind
             << Bytes << "', 'fortran_order': False, 'shape': (";
  for (uint64_t Extent : Shape)
    Dictionary << Extent << ", ";
  Dictionary << "), }";
  // The elements start at a multiple of 64 bytes, after a newline.
  size_t Preamble = Magic.size() + 4;
  Text.resize(alignTo(Preamble + Text.size() + 1, 64) - Preamble, ' ');
  Text.back() = '\n';

  OS << Magic << '\1' << '\0';
  support::endian::write<uint16_t>(OS, Text.size(), endianness::little);
  OS << Text << Data.getBytes();
}
