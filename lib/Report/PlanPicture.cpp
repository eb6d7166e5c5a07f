//===- PlanPicture.cpp - A plan as SVG ------------------------------------===//
//
// Each group is a cell. The fastest dimension runs across and the next down,
// and the third repeats that as panels. A range of one dimension wraps.
//
//===----------------------------------------------------------------------===//

#include "weft/Report/Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

constexpr uint64_t Margin = 16, TextLine = 20, CanvasWidth = 768;
/// What a browser shows quickly. Further groups are left out.
constexpr uint64_t MaxColumns = 128, MaxCells = 16384;

namespace {
/// The groups that are drawn, and where.
struct Layout {
  explicit Layout(const Plan &P);

  bool Wraps;
  uint64_t Columns, Rows, Panels, Cell, PanelsAcross;

  uint64_t panelWidth() const { return Columns * Cell + Margin / 2; }
  uint64_t panelHeight() const { return Rows * Cell + Margin / 2; }
  uint64_t height() const {
    return divideCeil(Panels, PanelsAcross) * panelHeight();
  }
};
} // namespace

Layout::Layout(const Plan &P) : Wraps(P.Dims == 1) {
  auto Count = [&](unsigned Rank) { return P.GroupCounts[P.dimension(Rank)]; };
  // A row of a wrapped range is one group for each unit, if that looks well.
  uint64_t Units = P.Device.Units;
  uint64_t WrapAt = Units >= 8 && Units <= MaxColumns ? Units : 32;
  Columns = std::min(Count(0), Wraps ? WrapAt : MaxColumns);
  Rows = std::min(Wraps ? divideCeil(P.Groups, Columns) : Count(1),
                  MaxCells / Columns);
  Panels = std::min(Count(2), MaxCells / (Columns * Rows));
  Cell = std::clamp<uint64_t>(CanvasWidth / std::max(Columns, Rows), 6,
                              Panels > 1 ? 14 : 36);
  PanelsAcross = std::max<uint64_t>(CanvasWidth / panelWidth(), 1);
}

/// Hues a golden angle apart keep neighbouring units distinct.
static std::string getColour(const Plan &P, const Seat &Where) {
  double Late =
      P.Batches > 1 ? double(Where.Batch) / double(P.Batches - 1) : 0.4;
  return formatv("hsl({0},65%,{1}%)", (210 + Where.Unit * 137) % 360,
                 unsigned(80 - 50 * Late));
}

static void drawText(raw_ostream &OS, uint64_t Line, StringRef Text) {
  OS << formatv("<text x=\"{0}\" y=\"{1}\">", Margin, (Line + 1) * TextLine);
  std::string Clean = json::fixUTF8(Text);
  llvm::erase_if(Clean, [](unsigned char C) { return C < ' '; });
  printHTMLEscaped(Clean, OS);
  OS << "</text>\n";
}

static void drawCell(const Plan &P, const Layout &L, const Point &At,
                     raw_ostream &OS) {
  auto [Column, Row, Panel] = At;
  Point Group = {Row * L.Columns + Column, 0, 0};
  if (!L.Wraps)
    for (unsigned Rank : seq(3))
      Group[P.dimension(Rank)] = At[Rank];
  if (Group[0] >= P.GroupCounts[0])
    return;
  Seat Where = P.seatOf(Group);
  uint64_t X = Margin + Panel % L.PanelsAcross * L.panelWidth();
  uint64_t Y = 3 * TextLine + Panel / L.PanelsAcross * L.panelHeight();
  OS << formatv("<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" "
                "fill=\"{3}\"><title>group ({4}): unit {5}, batch {6}</title>"
                "</rect>\n",
                X + Column * L.Cell, Y + Row * L.Cell, L.Cell - 1,
                getColour(P, Where), P.format(Group, ", "), Where.Unit,
                Where.Batch);
}

void weft::drawPlan(const Plan &P, raw_ostream &OS) {
  Layout L(P);
  OS << formatv("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" "
                "height=\"{1}\" font-family=\"sans-serif\" font-size=\"13\">\n"
                "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
                CanvasWidth + 2 * Margin, 3 * TextLine + L.height() + Margin);
  drawText(OS, 0,
           formatv("{0}{1} items in groups of {2} on {3}",
                   P.Kernel.empty() ? "" : P.Kernel + ": ", P.format(P.Global),
                   P.format(P.Local), P.Device.Name)
               .str());
  std::string Legend =
      formatv("A cell is a group. Hue: its unit (of {0}). Light to dark: its "
              "batch (of {1}).",
              P.Device.Units, P.Batches);
  if (uint64_t Cells = L.Columns * L.Rows * L.Panels; Cells < P.Groups)
    Legend += formatv(" Showing {0} of {1} groups.", Cells, P.Groups);
  drawText(OS, 1, Legend);
  for (uint64_t Panel : seq(L.Panels))
    for (uint64_t Row : seq(L.Rows))
      for (uint64_t Column : seq(L.Columns))
        drawCell(P, L, {Column, Row, Panel}, OS);
  OS << "</svg>\n";
}
