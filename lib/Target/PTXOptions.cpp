//===- PTXOptions.cpp - Settings of the PTX pipeline ----------------------===//

#include "weft/Target/PTXOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

/// Indexed by weft_gpu_mapping.
static constexpr StringLiteral MappingNames[] = {"direct", "grid-stride",
                                                 "chunked", "hybrid"};
/// The first with independent threads, and so with `shfl.sync`.
static constexpr unsigned OldestArch = 70;

static constexpr unsigned MinRegisters = 24, MaxRegisters = 255;

static Error invalid(StringRef Text, const Twine &Expected) {
  return createStringError("'" + Text + "' is not " + Expected);
}

Expected<std::optional<weft_gpu_mapping>> weft::parseMapping(StringRef Name) {
  if (Name == "auto")
    return std::nullopt;
  const StringLiteral *Found = find(MappingNames, Name);
  if (Found == std::end(MappingNames))
    return invalid(Name, "a mapping: use direct, grid-stride, chunked, hybrid "
                         "or auto");
  return weft_gpu_mapping(Found - MappingNames);
}

StringRef weft::getMappingName(weft_gpu_mapping Mapping) {
  return MappingNames[Mapping];
}

Expected<unsigned> weft::parseArch(StringRef Name) {
  StringRef Digits = Name;
  unsigned Arch;
  if (!Digits.consume_front("sm_") ||
      !to_integer(Digits.rtrim("af"), Arch, 10) || Arch < OldestArch)
    return invalid(Name, "an architecture from sm_70 on");
  return Arch;
}

static Error parseOption(StringRef Option, PTXOptions &Options) {
  auto [Key, Value] = Option.split('=');
  if (is_contained({"O0", "early", "task", "unguarded"}, Option)) {
    Options.Guard &= Option != "unguarded";
    Options.StartsEarly |= Option == "early";
    Options.Task |= Option == "task";
    Options.Optimize &= Option != "O0";
    return Error::success();
  }
  if (Key == "mapping")
    return parseMapping(Value).moveInto(Options.Mapping);
  if (Key == "chunk") {
    if (!to_integer(Value, Options.Chunk, 10) || !Options.Chunk ||
        Options.Chunk > MaxChunk)
      return invalid(Value, "a number from 1 to " + Twine(MaxChunk));
    return Error::success();
  }
  if (Key == "arch")
    return parseArch(Value).moveInto(Options.Arch);
  if (Key == "tile")
    return parseShape(Value).moveInto(Options.Tile);
  if (Key == "registers") {
    if (!to_integer(Value, Options.Registers, 10) ||
        Options.Registers < MinRegisters || Options.Registers > MaxRegisters)
      return invalid(Value, "a number from " + Twine(MinRegisters) + " to " +
                                Twine(MaxRegisters));
    return Error::success();
  }
  if (Key == "arrays") {
    Options.SharedArrays = Value == "shared";
    return Options.SharedArrays || Value == "private"
               ? Error::success()
               : invalid(Value, "a place for arrays: use private or shared");
  }
  if (Option == "block=any") {
    Options.AnyBlock = true;
    return Error::success();
  }
  if (Key == "block")
    return parseShape(Value).moveInto(Options.Block);
  Expected<bool> Taken = Options.Launch.parseOption(Option);
  if (Taken && !*Taken)
    return invalid(Option, "an option of the PTX pipeline");
  return Taken.takeError();
}

Expected<PTXOptions> weft::parsePTXOptions(StringRef Params) {
  PTXOptions Options;
  Options.Guard = true;
  for (StringRef Option : split(Params, ';'))
    if (!Option.empty())
      if (Error E = parseOption(Option, Options))
        return E;
  if (Options.StartsEarly && (Options.Task || Options.Arch < EarlyStartArch))
    return createStringError(
        "only an entry for sm_90 or later can start early");
  return Options;
}

Expected<PTXOptions> weft::parseMappingOptions(StringRef Text) {
  auto Parts = to_vector(split(Text, ';'));
  for (StringRef Option : drop_begin(Parts))
    if (!is_contained({"chunk", "tile", "block", "registers", "arrays"},
                      Option.split('=').first))
      return invalid(Option, "an option of a mapping: use chunk, tile, block, "
                             "registers or arrays");
  return parsePTXOptions(("unguarded;mapping=" + Text).str());
}

std::string weft::printPTXOptions(const PTXOptions &Options) {
  std::string Text =
      formatv("mapping={0};chunk={1};{2}",
              Options.Mapping ? getMappingName(*Options.Mapping) : "auto",
              Options.Chunk, Options.Launch.str());
  raw_string_ostream OS(Text);
  for (auto [Key, Shape] :
       {std::pair("tile", Options.Tile), {"block", Options.Block}})
    if (Shape)
      OS << ';' << Key << '=' << printShape(*Shape);
  if (Options.Registers)
    OS << ";registers=" << Options.Registers;
  OS << (Options.AnyBlock ? ";block=any" : "")
     << (Options.SharedArrays ? ";arrays=shared" : "")
     << (Options.StartsEarly ? ";early" : "");
  if (Options.Arch)
    OS << ";arch=sm_" << Options.Arch;
  OS << (Options.Optimize ? "" : ";O0") << (Options.Task ? ";task" : "")
     << (Options.Guard ? "" : ";unguarded");
  return Text;
}
