//===- Binary.cpp - A module as a list of instructions --------------------===//

#include "Binary.h"
#include "Limits.h"
#include "weft/SPIRV/SPIRV.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include <spirv-tools/libspirv.hpp>

using namespace llvm;
using namespace weft::spirv;

static bool hasByteOrder(StringRef Bytes, endianness Order) {
  return Bytes.size() >= 4 &&
         support::endian::read32(Bytes.data(), Order) == spv::MagicNumber;
}

bool weft::isSPIRV(StringRef Bytes) {
  return hasByteOrder(Bytes, endianness::little) ||
         hasByteOrder(Bytes, endianness::big);
}

Expected<Binary> Binary::parse(StringRef Bytes) {
  if (!isSPIRV(Bytes))
    return createStringError("it does not start with SPIR-V's magic number");
  if (Bytes.size() > MaxModuleBytes)
    return createStringError("it is larger than the limit of " +
                             Twine(MaxModuleBytes >> 20) + " MiB");
  endianness Order = hasByteOrder(Bytes, endianness::big) ? endianness::big
                                                          : endianness::little;
  Binary Result;
  Result.Storage.resize(Bytes.size() / 4);
  for (auto [Index, Word] : enumerate(Result.Storage))
    Word = support::endian::read32(Bytes.data() + 4 * Index, Order);
  if (Error Err = Result.checkHeader())
    return Err;
  if (Error Err = Result.split())
    return Err;
  if (Bytes.size() % 4)
    return createStringError("the module ends within word " +
                             Twine(Bytes.size() / 4));
  return Result;
}

Error Binary::checkHeader() const {
  if (Storage.size() < HeaderWords)
    return createStringError("the module ends within its header");
  uint32_t Version = Storage[1], Bound = Storage[3];
  if ((Version & ~0xff00) != 0x10000 || Version > spv::Version)
    return createStringError("SPIR-V " + Twine(Version >> 16) + "." +
                             Twine(Version >> 8 & 0xff) + " is not supported");
  if (Bound > MaxIdBound)
    return createStringError("the module's bound on ids is past the limit of " +
                             Twine(MaxIdBound));
  return Error::success();
}

Error Binary::split() {
  uint32_t Bound = Storage[3];
  for (Words Rest = Words(Storage).drop_front(HeaderWords); !Rest.empty();) {
    Inst &I = Insts.emplace_back();
    I.Opcode = spv::Op(Rest[0] & spv::OpCodeMask);
    size_t Length = Rest[0] >> spv::WordCountShift;
    I.All = Rest.take_front(Length);
    if (Length > Rest.size())
      return complain(I, "the module ends within the instruction");
    bool HasResult, HasType;
    spv::HasResultAndType(I.Opcode, &HasResult, &HasType);
    if (Length < 1u + HasResult + HasType)
      return complain(I, "the instruction is too short");
    I.Operands = I.All.drop_front();
    if (HasType)
      I.Type = I.Operands.consume_front();
    if (HasResult)
      I.Result = I.Operands.consume_front();
    if ((HasResult && !I.Result) || std::max(I.Type, I.Result) >= Bound)
      return complain(I, "an id is 0, or not below the module's bound");
    Rest = Rest.drop_front(Length);
  }
  return Error::success();
}

/// The disassembler cannot show all instructions out of their context.
static std::string spell(Words Header, const Inst &I) {
  constexpr size_t MaxShownWords = 32;
  spvtools::SpirvTools Tools(SPV_ENV_UNIVERSAL_1_6);
  std::vector<uint32_t> Alone = Header;
  append_range(Alone, I.All);
  std::string Text;
  if (!I.All.empty() && I.All.size() <= MaxShownWords &&
      Tools.Disassemble(Alone, &Text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER) &&
      all_of(StringRef(Text).trim(), isPrint))
    return StringRef(Text).trim().str();

  StringRef Name = spvOpcodeString(I.Opcode);
  return (I.Result ? "%" + utostr(I.Result) + " = " : "") +
         (Name == "unknown" ? "opcode " + utostr(I.Opcode) : "Op" + Name.str());
}

Error Binary::complain(const Inst &At, const Twine &Message) const {
  return createStringError("'" + spell(getHeader(), At) + "' at word " +
                           Twine(At.All.data() - Storage.data()) + ": " +
                           Message);
}

std::string weft::spirv::consumeString(Words &Rest) {
  std::string Text;
  while (!Rest.empty()) {
    uint32_t Word = Rest.consume_front();
    for (unsigned Shift : {0, 8, 16, 24}) {
      char Next = char(Word >> Shift);
      if (!Next)
        return Text;
      Text += Next;
    }
  }
  return Text;
}

APInt weft::spirv::readLiteral(Words Literal, unsigned Bits) {
  APInt Number(32 * Literal.size(), 0);
  for (auto [Index, Word] : enumerate(Literal))
    Number.insertBits(Word, 32 * Index, 32);
  return Number.trunc(Bits);
}
