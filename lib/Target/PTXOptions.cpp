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
static constexpr unsigned MaxParams = 4096;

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

template <typename T>
static Error parseNumber(StringRef Text, T &Value, uint64_t Least = 0,
                         uint64_t Most = std::numeric_limits<T>::max()) {
  if (!to_integer(Text, Value, 10) || Value < Least || Value > Most)
    return invalid(Text, formatv("a number from {0} to {1}", Least, Most));
  return Error::success();
}

static Error parseKnown(StringRef Text, KnownInteger &Known) {
  Known.Exact = !Text.consume_back("n");
  if (Error E = parseNumber(Text, Known.Value))
    return E;
  if (!Known.Exact && !isPowerOf2_64(Known.Value))
    return invalid(Text, "a power of two");
  return Error::success();
}

static Error parseExtents(StringRef Text, std::array<KnownInteger, 3> &Size) {
  auto Parts = to_vector(split(Text, 'x'));
  if (Parts.size() > Size.size())
    return invalid(Text, "a size of up to three dimensions");
  Size.fill({1, /*Exact=*/true});
  for (auto [Part, Extent] : zip(Parts, Size)) {
    if (Error E = parseKnown(Part, Extent))
      return E;
    if (Extent.Value == 0)
      return invalid(Text, "a size: it is empty");
  }
  return Error::success();
}

Expected<Size3> weft::parseShape(StringRef Text) {
  std::array<KnownInteger, 3> Extents;
  if (Error E = parseExtents(Text, Extents))
    return E;
  Size3 Shape;
  uint64_t Volume = 1;
  for (auto [Extent, Size] : zip(Extents, Shape)) {
    Size = Extent.Value;
    Volume = SaturatingMultiply(Volume, Extent.Value);
    if (!Extent.Exact || Volume > WEFT_GPU_MAX_BLOCK_THREADS)
      return invalid(Text, "a shape of at most 1024 in all");
  }
  return Shape;
}

std::string weft::printShape(const Size3 &Shape) {
  return join(map_range(Shape, itostr), "x");
}

static Error parseOption(StringRef Option, PTXOptions &Options) {
  auto [Key, Value] = Option.split('=');
  LaunchKnowledge &Launch = Options.Launch;
  if (is_contained({"O0", "task", "unguarded"}, Option)) {
    Options.Guard &= Option != "unguarded";
    Options.Task |= Option == "task";
    Options.Optimize &= Option != "O0";
    return Error::success();
  }
  if (Key == "mapping")
    return parseMapping(Value).moveInto(Options.Mapping);
  if (Key == "chunk")
    return parseNumber(Value, Options.Chunk, 1, MaxChunk);
  if (Key == "arch")
    return parseArch(Value).moveInto(Options.Arch);
  if (Key == "tile")
    return parseShape(Value).moveInto(Options.Tile);
  if (Key == "block")
    return parseShape(Value).moveInto(Options.Block);
  if (Key == "local")
    return parseShape(Value).moveInto(Launch.LocalSize);
  if (Key == "global")
    return parseExtents(Value, Launch.GlobalSize);
  if (Key == "facts")
    return parseNumber(Value, Launch.Facts);
  if (Key == "items")
    return parseNumber(Value, Launch.Items);
  unsigned Index;
  if (!Key.consume_front("arg") || !to_integer(Key, Index, 10) ||
      Index >= MaxParams)
    return invalid(Option, "an option of the PTX pipeline");
  if (Launch.Args.size() <= Index)
    Launch.Args.resize(Index + 1);
  return parseKnown(Value, Launch.Args[Index]);
}

Expected<PTXOptions> weft::parsePTXOptions(StringRef Params) {
  PTXOptions Options;
  Options.Guard = true;
  for (StringRef Option : split(Params, ';'))
    if (!Option.empty())
      if (Error E = parseOption(Option, Options))
        return E;
  return Options;
}

Expected<PTXOptions> weft::parseMappingOptions(StringRef Text) {
  auto Parts = to_vector(split(Text, ';'));
  for (StringRef Option : drop_begin(Parts))
    if (!is_contained({"chunk", "tile", "block"}, Option.split('=').first))
      return invalid(Option,
                     "an option of a mapping: use chunk, tile or block");
  return parsePTXOptions(("unguarded;mapping=" + Text).str());
}

static std::string printKnown(const KnownInteger &Known) {
  return utostr(Known.Value) + (Known.Exact ? "" : "n");
}

std::string weft::printPTXOptions(const PTXOptions &Options) {
  const LaunchKnowledge &Launch = Options.Launch;
  std::string Text =
      formatv("mapping={0};chunk={1};facts={2};items={3};global={4}",
              Options.Mapping ? getMappingName(*Options.Mapping) : "auto",
              Options.Chunk, Launch.Facts, Launch.Items,
              join(map_range(Launch.GlobalSize, printKnown), "x"));
  raw_string_ostream OS(Text);
  for (auto [Key, Shape] : {std::pair("tile", Options.Tile),
                            {"block", Options.Block},
                            {"local", Launch.LocalSize}})
    if (Shape)
      OS << ';' << Key << '=' << printShape(*Shape);
  for (auto [Index, Arg] : enumerate(Launch.Args))
    if (Arg != KnownInteger())
      OS << ";arg" << Index << '=' << printKnown(Arg);
  if (Options.Arch)
    OS << ";arch=sm_" << Options.Arch;
  OS << (Options.Optimize ? "" : ";O0") << (Options.Task ? ";task" : "")
     << (Options.Guard ? "" : ";unguarded");
  return Text;
}
