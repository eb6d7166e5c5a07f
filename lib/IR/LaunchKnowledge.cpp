//===- LaunchKnowledge.cpp - What code may assume of a launch -------------===//

#include "weft/IR/LaunchKnowledge.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned MaxParams = 4096;

ArrayRef<LaunchFact> weft::getLaunchFacts() {
  static constexpr LaunchFact Facts[] = {
#define FACT(BIT, NAME, DEVICES, MEANING) {BIT, NAME, MEANING},
#include "LaunchFacts.def"
  };
  return Facts;
}

unsigned weft::getUsefulFacts(DeviceKind Device) {
  constexpr unsigned CPU = 1, GPU = 2;
  unsigned Wanted = Device == DeviceKind::CPU ? CPU : GPU, Facts = 0;
#define FACT(BIT, NAME, DEVICES, MEANING)                                      \
  if ((DEVICES) & Wanted)                                                      \
    Facts |= (BIT);
#include "LaunchFacts.def"
  return Facts;
}

unsigned LaunchKnowledge::getLocalSizeFactor(unsigned Dim) const {
  if (LocalSize)
    return (*LocalSize)[Dim];
  return Dim == 0 && has(WEFT_GPU_FACT_ALIGNED_GROUPS)
             ? WEFT_GPU_GROUP_ALIGNMENT
             : 1;
}

static bool admitsAll(ArrayRef<KnownInteger> Assumed,
                      ArrayRef<KnownInteger> Seen) {
  for (auto [Index, Known] : enumerate(Assumed))
    if (!Known.admits(Index < Seen.size() ? Seen[Index] : KnownInteger()))
      return false;
  return true;
}

bool LaunchKnowledge::admits(const LaunchKnowledge &Other) const {
  return Other.has(Facts) && (!LocalSize || LocalSize == Other.LocalSize) &&
         admitsAll(GlobalSize, Other.GlobalSize) && admitsAll(Args, Other.Args);
}

void LaunchKnowledge::addPromises(const Signature &Sig) {
  if (Sig.RequiredLocalSize)
    LocalSize = Sig.RequiredLocalSize;
  if (Sig.WholeGroups)
    Facts |= WEFT_FACT_WHOLE_GROUPS;
}

static Error invalid(StringRef Text, const Twine &Expected) {
  return createStringError("'" + Text + "' is not " + Expected);
}

static Error parseKnown(StringRef Text, KnownInteger &Known) {
  Known.Exact = !Text.consume_back("n");
  if (!to_integer(Text, Known.Value, 10))
    return invalid(Text, "a number from 0 to 2^64 - 1");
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

Expected<Size3> weft::parseShape(StringRef Text, unsigned MaxVolume) {
  std::array<KnownInteger, 3> Extents;
  if (Error E = parseExtents(Text, Extents))
    return E;
  Size3 Shape;
  uint64_t Volume = 1;
  for (auto [Extent, Size] : zip(Extents, Shape)) {
    Size = Extent.Value;
    Volume = SaturatingMultiply(Volume, Extent.Value);
    if (!Extent.Exact || Volume > MaxVolume)
      return invalid(Text,
                     "a shape of at most " + Twine(MaxVolume) + " in all");
  }
  return Shape;
}

std::string weft::printShape(const Size3 &Shape) {
  return join(map_range(Shape, itostr), "x");
}

static Error parseFacts(StringRef Text, LaunchKnowledge &Known) {
  ArrayRef<LaunchFact> Table = getLaunchFacts();
  Known.Facts = 0;
  for (StringRef Name : split(Text, '+')) {
    auto *Named = std::ranges::find(Table, Name, &LaunchFact::Name);
    unsigned Bits;
    if (Named != Table.end())
      Bits = Named->Bit;
    else if (Name == "usual")
      Bits = getUsefulFacts(DeviceKind::CPU);
    else if (!to_integer(Name, Bits))
      return invalid(Name, "a number or the name of a launch fact");
    Known.Facts |= Bits & ~WEFT_FACT_NARROW;
    if (Bits & WEFT_FACT_NARROW)
      Known.Hints.Share = {1, 256, 16};
  }
  return Error::success();
}

Expected<bool> LaunchKnowledge::parseOption(StringRef Option) {
  auto Taken = [](Error E) -> Expected<bool> {
    if (E)
      return E;
    return true;
  };
  auto [Key, Text] = Option.split('=');
  if (Key == "facts")
    return Taken(parseFacts(Text, *this));
  if (Key == "local")
    return Taken(parseShape(Text, WEFT_MAX_GROUP_ITEMS).moveInto(LocalSize));
  if (Key == "global")
    return Taken(parseExtents(Text, GlobalSize));
  if (Key == "share")
    return Taken(parseShape(Text, UINT32_MAX).moveInto(Hints.Share));
  if (Key == "items")
    return Taken(to_integer(Text, Hints.Items, 10) ? Error::success()
                                                   : invalid(Text, "a number"));
  unsigned Index;
  if (!Key.consume_front("arg") || !to_integer(Key, Index, 10) ||
      Index >= MaxParams)
    return false;
  if (Args.size() <= Index)
    Args.resize(Index + 1);
  return Taken(parseKnown(Text, Args[Index]));
}

static std::string printKnown(const KnownInteger &Known) {
  return utostr(Known.Value) + (Known.Exact ? "" : "n");
}

std::string LaunchKnowledge::str() const {
  const LaunchKnowledge Nothing;
  std::string Text = "facts=";
  raw_string_ostream OS(Text);
  ListSeparator Plus("+");
  unsigned Unnamed = Facts;
  for (const LaunchFact &Fact : getLaunchFacts()) {
    if (has(Fact.Bit))
      OS << Plus << Fact.Name;
    Unnamed &= ~Fact.Bit;
  }
  if (Unnamed || !Facts)
    OS << Plus << Unnamed;
  if (LocalSize)
    OS << ";local=" << printShape(*LocalSize);
  if (GlobalSize != Nothing.GlobalSize)
    OS << ";global=" << join(map_range(GlobalSize, printKnown), "x");
  for (auto [Index, Arg] : enumerate(Args))
    if (Arg != KnownInteger())
      OS << ";arg" << Index << '=' << printKnown(Arg);
  if (Hints.Items != Nothing.Hints.Items)
    OS << ";items=" << Hints.Items;
  if (Hints.Share != Nothing.Hints.Share)
    OS << ";share=" << printShape(Hints.Share);
  return Text;
}
