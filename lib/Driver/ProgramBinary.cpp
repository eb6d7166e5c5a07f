//===- ProgramBinary.cpp - The portable form of a program -----------------===//

#include "weft/Driver/ProgramBinary.h"
#include "weft/Cache/Envelope.h"
#include "weft/Frontend/BuildOptions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace weft;

static constexpr EnvelopeFormat Format = {"WEFTPROG", 1};

/// Indexed by weft_program_kind.
static constexpr StringLiteral KindNames[] = {"", "object", "library",
                                              "executable"};

std::string weft::writeProgramBinary(const ProgramBinary &Binary) {
  SmallVector<StringRef> Fields = {KindNames[Binary.Kind], Binary.Bitcode};
  append_range(Fields, Binary.Args);
  return seal(Format, Fields);
}

static Error refuse(const Twine &Reason) {
  return createStringError("invalid program binary: " + Reason);
}

Expected<ProgramBinary> weft::readProgramBinary(StringRef Bytes) {
  Expected<SmallVector<StringRef>> Fields = unseal(Format, Bytes);
  if (!Fields)
    return refuse(toString(Fields.takeError()));
  if (Fields->size() < 2)
    return refuse("it holds no code");
  const StringLiteral *Name = find(drop_begin(KindNames), (*Fields)[0]);
  if (Name == std::end(KindNames))
    return refuse("it is of an unknown kind");

  ProgramBinary Binary = {weft_program_kind(Name - KindNames),
                          (*Fields)[1],
                          {Fields->begin() + 2, Fields->end()}};
  if (Error Err = parseBuildOptions(Binary.Args).takeError())
    return refuse(toString(std::move(Err)));
  return Binary;
}
