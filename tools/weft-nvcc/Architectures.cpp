//===- Architectures.cpp - The GPUs that nvcc's options name --------------===//

#include "Architectures.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

static constexpr unsigned DeviceArch = 90, DefaultArch = 75;

namespace {

/// A name such as sm_90a or compute_80.
struct Architecture {
  unsigned Number = 0;
  bool IsBinary = false;
  /// It has features that no later GPU has.
  bool IsSpecific = false;
};

/// One image that nvcc would make: the source, compiled as for one
/// architecture, in the code of another.
struct Image {
  bool runsOnDevice() const {
    return Code.IsBinary ? Code.Number == DeviceArch
                         : Code.Number <= DeviceArch;
  }
  /// A GPU prefers its own binary to any PTX, and then the newest.
  auto getRank() const {
    bool IsOldEnough = Source.Number <= DeviceArch;
    return std::tuple(runsOnDevice(), runsOnDevice() && Code.IsBinary,
                      IsOldEnough, Source.Number, Source.IsSpecific);
  }

  Architecture Source, Code;
};

} // namespace

using Images = std::vector<Image>;

static Error parseName(StringRef Name, Architecture &Parsed) {
  StringRef Rest = Name;
  Parsed.IsBinary = Rest.consume_front("sm_");
  if ((!Parsed.IsBinary && !Rest.consume_front("compute_") &&
       !Rest.consume_front("lto_")) ||
      Rest.consumeInteger(10, Parsed.Number) || Parsed.Number > 999 ||
      !is_contained({"", "a", "f"}, Rest))
    return createStringError("unknown GPU architecture '" + Name + "'");
  Parsed.IsSpecific = Rest == "a";
  return Error::success();
}

/// Lists come with any of these around their items, depending on the shell.
static SmallVector<StringRef> splitList(StringRef Text) {
  SmallVector<StringRef> Items;
  SplitString(Text, Items, ",[]\"'\\ ");
  return Items;
}

/// Without \p Codes, \p Arch stands for its PTX, and its binary if it is one.
static Error addImages(StringRef Arch, ArrayRef<StringRef> Codes, Images &All) {
  Image Next;
  if (Error Err = parseName(Arch, Next.Source))
    return Err;
  if (Codes.empty())
    append_values(All, Image{Next.Source, Next.Source},
                  Image{Next.Source, {Next.Source.Number}});
  for (StringRef Code : Codes) {
    if (Error Err = parseName(Code, Next.Code))
      return Err;
    if (Next.Code.Number < Next.Source.Number)
      return createStringError("code for '" + Code + "' cannot be made from '" +
                               Arch + "'");
    All.push_back(Next);
  }
  return Error::success();
}

static Error addArch(StringRef Arch, const Arguments &Codes, Images &All) {
  auto AddBinaries = [&](std::initializer_list<unsigned> Numbers) {
    for (unsigned Number : Numbers)
      All.push_back({{Number}, {Number, /*IsBinary=*/true}});
    return Error::success();
  };
  if (Arch == "native")
    return AddBinaries({DeviceArch});
  if (Arch == "all")
    return AddBinaries({75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121});
  if (Arch == "all-major")
    return AddBinaries({75, 80, 90, 100, 110, 120});
  SmallVector<StringRef> Items;
  for (StringRef List : Codes)
    append_range(Items, splitList(List));
  return addImages(Arch, Items, All);
}

/// \p Spec is like "arch=compute_80,code=[sm_80,compute_80]".
static Error addGencode(StringRef Spec, Images &All) {
  StringRef Arch;
  SmallVector<StringRef> Codes;
  for (StringRef Item : splitList(Spec)) {
    if (Item.consume_front("arch="))
      Arch = Item;
    else if (Item.consume_front("code="); !Item.empty())
      Codes.push_back(Item);
  }
  if (Arch.empty())
    return createStringError("-gencode needs 'arch=', but has '" + Spec + "'");
  return addImages(Arch, Codes, All);
}

static void warnOfMisfit(const Image &Chosen) {
  errs() << "weft-nvcc: warning: none of the code that the options ask for "
            "would run on a GPU of compute capability 9.0; ";
  if (Chosen.Source.Number > DeviceArch)
    errs() << "launches will fail with cudaErrorNoKernelImageForDevice\n";
  else
    errs() << "taking compute_" << Chosen.Source.Number << '\n';
}

Error nvcc::chooseArchitecture(const ArchitectureOptions &Options, Job &Work) {
  Images All;
  if (Options.Arch) {
    if (Error Err = addArch(*Options.Arch, Options.Codes, All))
      return Err;
  } else if (!Options.Codes.empty()) {
    return createStringError("-code needs -arch");
  }
  for (StringRef Spec : Options.Gencodes)
    if (Error Err = addGencode(Spec, All))
      return Err;
  if (All.empty())
    All.push_back({{DefaultArch}, {DefaultArch}});

  const Image &Chosen = *max_element(All, [](const Image &A, const Image &B) {
    return A.getRank() < B.getRank();
  });
  if (!Chosen.runsOnDevice() && !is_contained(Work.HostArgs, "-w") &&
      any_of(Work.Inputs, [](auto &In) { return In.Kind == Language::CUDA; }))
    warnOfMisfit(Chosen);

  Work.Arch = Chosen.Source.Number;
  std::string Macro = utostr(Work.Arch * 10);
  Work.DeviceArgs.push_back("-D__WEFT_CUDA_ARCH__=" + Macro);
  if (Chosen.Source.IsSpecific)
    append_values(Work.DeviceArgs, "-D__CUDA_ARCH_SPECIFIC__=" + Macro,
                  "-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Macro,
                  "-D__CUDA_ARCH_FEAT_SM" + utostr(Work.Arch) + "_ALL");
  std::set<unsigned> Sources;
  for (const Image &Each : All)
    Sources.insert(Each.Source.Number * 10);
  // Clang has defined it for its own choice of GPU.
  append_values(
      Work.PreprocessorArgs, "-U__CUDA_ARCH_LIST__",
      "-D__CUDA_ARCH_LIST__=" +
          join(map_range(Sources, [](unsigned N) { return utostr(N); }), ","));
  return Error::success();
}
