//===- Envelope.cpp - The container of stored data ------------------------===//

#include "weft/Cache/Envelope.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace weft;

static constexpr size_t ChecksumOffset = 8;
static constexpr size_t ContentOffset = 16;

static uint64_t getChecksum(StringRef Bytes) {
  return xxh3_64bits(Bytes.drop_front(ContentOffset));
}

std::string weft::seal(const EnvelopeFormat &Format,
                       ArrayRef<StringRef> Fields) {
  std::string Bytes = Format.Magic.str();
  Bytes.resize(ContentOffset);
  raw_string_ostream OS(Bytes);
  support::endian::Writer Writer(OS, endianness::little);
  Writer.write<uint32_t>(Format.Version);
  for (StringRef Field : Fields) {
    Writer.write<uint64_t>(Field.size());
    OS << Field;
  }
  support::endian::write64le(&Bytes[ChecksumOffset], getChecksum(Bytes));
  return Bytes;
}

Expected<SmallVector<StringRef>> weft::unseal(const EnvelopeFormat &Format,
                                              StringRef Bytes) {
  if (!Bytes.starts_with(Format.Magic))
    return createStringError("Weft did not write it");
  if (Bytes.size() < ContentOffset ||
      support::endian::read64le(Bytes.data() + ChecksumOffset) !=
          getChecksum(Bytes))
    return createStringError("it is damaged or cut short");

  DataExtractor Reader(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor Position(ContentOffset);
  uint32_t Version = Reader.getU32(Position);
  if (Position && Version != Format.Version)
    return createStringError("its format, version " + Twine(Version) +
                             ", is unknown to this release of Weft");
  SmallVector<StringRef> Fields;
  while (Position && !Reader.eof(Position))
    Fields.push_back(Reader.getBytes(Position, Reader.getU64(Position)));
  if (Error Err = Position.takeError())
    return Err;
  return Fields;
}
