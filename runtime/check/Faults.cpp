#include "check/Faults.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

using namespace weft::rt;
using std::string;
using std::to_string;

Id3 weft::rt::getGroupSize(const weft_geometry &Geometry, const Id3 &Group) {
  Id3 Size;
  for (int D = 0; D < 3; ++D)
    Size[D] =
        std::min(Geometry.local_size[D],
                 Geometry.global_size[D] - Group[D] * Geometry.local_size[D]);
  return Size;
}

void FaultLog::add(const Fault &New) {
  auto Rank = [](const Fault &F) {
    return std::array{F.Group[2], F.Group[1], F.Group[0], F.Culprit.Item};
  };
  ++Total;
  std::lock_guard Guard(Lock);
  Entry &Known =
      Entries.try_emplace({New.Culprit.Site, New.What}, Entry{New, 0})
          .first->second;
  ++Known.Count;
  if (Rank(New) < Rank(Known.First))
    Known.First = New;
}

static string printId(const Id3 &Id, unsigned Dims) {
  string Text = "(" + to_string(Id[0]);
  for (unsigned D = 1; D < Dims; ++D)
    Text += ", " + to_string(Id[D]);
  return Text + ")";
}

static string printItem(const weft_geometry &Geometry, const Id3 &Group,
                        uint64_t Item) {
  Id3 Size = getGroupSize(Geometry, Group), Local, Global;
  for (int D = 0; D < 3; Item /= Size[D++]) {
    Local[D] = Item % Size[D];
    Global[D] = Geometry.global_offset[D] + Group[D] * Geometry.local_size[D] +
                Local[D];
  }
  return "work-item global " + printId(Global, Geometry.work_dim) + ", local " +
         printId(Local, Geometry.work_dim) + ", group " +
         printId(Group, Geometry.work_dim);
}

static string printLocation(const weft_check_site &Site) {
  return *Site.location ? Site.location : "<unknown line>";
}

static string printAccess(const weft_check_site &Site) {
  return string(Site.flags & WEFT_CHECK_ATOMIC ? "atomic " : "") +
         (Site.flags & WEFT_CHECK_WRITE ? "write" : "read");
}

static string printBytes(uint64_t Count) {
  return to_string(Count) + (Count == 1 ? " byte" : " bytes");
}

static string printImageAccess(const Fault &F) {
  string Place, Size;
  for (unsigned D = 0; D < 3 && F.ImageSize[D]; ++D) {
    char Number[32];
    std::snprintf(Number, sizeof Number, "%.10g", F.Place[D]);
    Place += (D ? ", " : "") + string(Number);
    Size += (D ? "x" : "") + to_string(F.ImageSize[D]);
  }
  return printAccess(*F.Culprit.Site) + " at (" + Place + ") of " + F.Object +
         ", which has " + Size + " pixels";
}

static string printHeadline(const Fault &F) {
  if (F.What == Fault::OutsideImage)
    return "out of bounds: " + printImageAccess(F);
  if (F.What == Fault::DivergentBarrier)
    return "divergent barrier: only some work-items of the group reach it";
  string Access = printAccess(*F.Culprit.Site) + " of " + printBytes(F.Bytes) +
                  " at byte " + to_string(int64_t(F.Offset)) + " of " +
                  F.Object;
  if (F.What == Fault::Race)
    return "data race: " + Access;
  if (F.What == Fault::BeyondFootprint)
    return "internal error in Weft: " + Access +
           ", which is beyond the kernel's footprint";
  if (F.What == Fault::Misaligned)
    return "misaligned address: " + Access + ", which is not a multiple of " +
           to_string(F.Alignment);
  return "out of bounds: " + Access + ", which has " + printBytes(F.ObjectSize);
}

static string printFault(const Fault &F, const char *Kernel,
                         const weft_geometry &Geometry) {
  const weft_check_site &Site = *F.Culprit.Site;
  string Text = printLocation(Site) + ": error: " + printHeadline(F) + "\n";
  if (*Site.callers)
    Text += string("  called from ") + Site.callers + "\n";
  Text += "  by " + printItem(Geometry, F.Group, F.Culprit.Item) +
          " of kernel '" + Kernel + "'\n";

  string Other = printItem(Geometry, F.Group, F.Other.Item);
  if (F.What == Fault::Race)
    Text += "  with no barrier since the " + printAccess(*F.Other.Site) +
            " at " + printLocation(*F.Other.Site) + " by " + Other + "\n";
  else if (F.What == Fault::DivergentBarrier)
    Text += "  while " + Other +
            (F.Other.Site
                 ? " waits at the barrier at " + printLocation(*F.Other.Site)
                 : " does not reach it") +
            "\n";
  return Text;
}

string FaultLog::print(const char *Kernel,
                       const weft_geometry &Geometry) const {
  std::vector<string> Reports;
  for (const auto &[Key, Known] : Entries) {
    Reports.push_back(printFault(Known.First, Kernel, Geometry));
    if (Known.Count > 1)
      Reports.back() += "  " + to_string(Known.Count) + " times in all\n";
  }
  // This comparison puts line 9 before line 10.
  std::ranges::sort(Reports, [](const string &A, const string &B) {
    return strverscmp(A.c_str(), B.c_str()) < 0;
  });

  string Text;
  for (const string &Report : Reports)
    Text += Report;
  if (overflowed())
    Text += "note: the launch was cut short after " + to_string(Limit) +
            " faults\n";
  return Text;
}
