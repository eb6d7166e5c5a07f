//===- Listing.cpp - An explanation as annotated source -------------------===//

#include "weft/Report/Explanation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

/// Longer runs of lines with no finding are left out.
constexpr unsigned MaxPlainLines = 4;
constexpr size_t ParagraphWidth = 74;

static bool isUTF8Continuation(char C) { return (C & 0xc0) == 0x80; }

namespace {
/// The findings that each piece of advice is for.
using SlowSpots = MapVector<StringRef, SmallVector<const Finding *>>;

/// Prints lines of one file, in increasing order, each at most once.
class FileListing {
public:
  FileListing(StringRef Text, raw_ostream &OS) : OS(OS) {
    while (!Text.empty()) {
      Lines.push_back(Text.substr(0, Text.find_first_of("\r\n")));
      Text = Text.drop_front(Lines.back().size());
      Text.consume_front("\r");
      Text.consume_front("\n");
    }
  }

  void advanceTo(unsigned Line) {
    if (Line > Shown + (Shown ? MaxPlainLines : 0) + 1) {
      if (Shown)
        OS << "  ... |\n";
      Shown = Line - 1;
    }
    while (Shown < Line) {
      ++Shown;
      OS << formatv("{0,5} | {1}\n", Shown, getLine(Shown));
    }
  }

  /// Starts a note that points at \p Column of the latest line, or if that is
  /// 0, at its first word.
  raw_ostream &pointAt(unsigned Column) {
    OS << "      | ";
    StringRef Line = getLine(Shown);
    size_t Before = Column ? Column - 1 : Line.size() - Line.ltrim().size();
    // Keeping tabs keeps the column, however wide they are shown.
    for (char C : Line.take_front(Before))
      if (!isUTF8Continuation(C))
        OS << (C == '\t' ? '\t' : ' ');
    return OS << "^ ";
  }

private:
  StringRef getLine(unsigned Line) const {
    return Line - 1 < Lines.size() ? Lines[Line - 1].rtrim() : "";
  }

  raw_ostream &OS;
  SmallVector<StringRef> Lines;
  unsigned Shown = 0;
};
} // namespace

static std::string quantity(uint64_t N, StringRef Noun) {
  return formatv("{0} {1}{2}", N, Noun, N == 1 ? "" : "s");
}

static void printSummary(const Explanation &E, raw_ostream &OS) {
  OS << "kernel " << E.Kernel << ", for " << E.Target << "\n  ";
  if (E.ForGPU) {
    OS << quantity(E.LocalBytes, "byte") << " of shared memory; ";
    if (E.Registers)
      OS << quantity(*E.Registers, "register") << " per thread\n";
    else
      OS << "registers are known only where the GPU is present\n";
    return;
  }
  SmallDenseSet<int64_t> Regions;
  uint64_t Kept = 0;
  for (const Finding &F : E.Findings) {
    if (F.Kind == "Region")
      Regions.insert(F.getInteger("region"));
    if (F.Kind == "Context" && F.getString("home") == "per item")
      Kept += F.Count * F.getInteger("bytes");
  }
  OS << quantity(Regions.size(), "region") << "; "
     << quantity(E.LocalBytes, "byte") << " of local memory; "
     << quantity(Kept, "byte") << " per item kept across barriers\n";
}

static void printFinding(const Finding &F, bool ForGPU, SlowSpots &Slow,
                         raw_ostream &OS) {
  OS << F.Message;
  // Copies of anything else are one place in the source, but these add up.
  if (F.Kind == "Context" && F.Count > 1)
    OS << " (" << F.Count << " such)";
  if (StringRef Advice = getAdvice(F, ForGPU); !Advice.empty()) {
    Slow[Advice].push_back(&F);
    OS << "  [slow " << Slow.find(Advice) - Slow.begin() + 1 << "]";
  }
  OS << '\n';
}

static void printParagraph(StringRef Text, raw_ostream &OS) {
  while (!Text.empty()) {
    size_t End = Text.size() <= ParagraphWidth
                     ? Text.size()
                     : Text.rfind(' ', ParagraphWidth);
    OS << "    " << Text.substr(0, End) << '\n';
    Text = Text.substr(End).ltrim();
  }
}

static void printSlowSpots(const SlowSpots &Slow, raw_ostream &OS) {
  if (Slow.empty())
    OS << "\nNo slow spots.\n";
  for (auto [Index, Spot] : enumerate(Slow)) {
    OS << "\n[slow " << Index + 1 << "]";
    SourcePlace Last;
    ListSeparator Comma(",");
    for (const Finding *F : Spot.second) {
      if (F->Place.File != Last.File)
        OS << Comma << ' ' << F->Place.File << ':' << F->Place.Line;
      else if (F->Place.Line != Last.Line)
        OS << Comma << ' ' << F->Place.Line;
      Last = F->Place;
    }
    printParagraph(Spot.first, OS << '\n');
  }
}

void weft::printExplanation(const Explanation &E,
                            function_ref<StringRef(StringRef)> ReadSource,
                            raw_ostream &OS) {
  printSummary(E, OS);
  SlowSpots Slow;
  std::vector<Finding> Notes, Footprint;
  for (const Finding &F : E.Findings)
    (F.Kind == "Footprint" ? Footprint : Notes).push_back(F);
  for (ArrayRef<Finding> Rest = Notes; !Rest.empty();) {
    StringRef File = Rest.front().Place.File;
    ArrayRef<Finding> InFile =
        Rest.take_while([&](const Finding &F) { return F.Place.File == File; });
    Rest = Rest.drop_front(InFile.size());

    OS << '\n' << (File.empty() ? "(no line information)" : File) << '\n';
    FileListing Listing(ReadSource(File), OS);
    for (const Finding &F : InFile) {
      if (File == E.Place.File && E.Place.Line <= F.Place.Line)
        Listing.advanceTo(E.Place.Line);
      Listing.advanceTo(F.Place.Line);
      printFinding(F, E.ForGPU, Slow, Listing.pointAt(F.Place.Column));
    }
  }
  if (!Footprint.empty())
    OS << "\nFootprint\n";
  for (const Finding &F : Footprint)
    OS << formatv("{0,5} | {1}\n", F.Place.Line, F.Message);
  printSlowSpots(Slow, OS);
}
