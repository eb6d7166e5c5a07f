// A file of test kernels, as those in Inputs/ are.
//
// It has a kernel `test(out, in, n[, scratch])`, lines like
//
//   // launch: global=75 local=37 offset=5 n=2 scratch=64 crc=d5c57584
//
// and perhaps one of build options. The CRC-32 is that of `out` afterwards.

#ifndef WEFT_TEST_SEMANTICS_KERNELFILE_H
#define WEFT_TEST_SEMANTICS_KERNELFILE_H

#include "weft/weft.h"

#include <fstream>
#include <map>
#include <sstream>
#include <vector>

struct TestLaunch {
  /// The length of `out` and of `in`.
  static constexpr size_t Words = 1 << 14;

  explicit TestLaunch(const std::string &Line) : Line(Line) {
    std::map<std::string, std::string> Fields = {{"n", "0"}, {"scratch", "0"}};
    std::istringstream Stream(Line);
    for (std::string Key; std::getline(Stream >> std::ws, Key, '=');)
      Stream >> Fields[Key];
    Range.dims = parseSizes(Fields["global"], Range.global);
    parseSizes(Fields["local"], Range.local);
    parseSizes(Fields["offset"], Range.offset);
    N = std::stoul(Fields["n"]);
    Scratch = std::stoul(Fields["scratch"]);
    CRC = std::stoul(Fields["crc"], nullptr, 16);
  }

  /// Gives the buffers the contents that a launch starts with.
  static void fill(uint32_t *Out, uint32_t *In) {
    for (uint32_t I = 0; I < Words; ++I) {
      uint32_t X = (I + 1) * 2654435761u;
      In[I] = X ^ (X >> 15);
      Out[I] = 0;
    }
  }

  /// The arguments point into this object.
  std::vector<weft_arg> bind(weft_arg Out, weft_arg In) const {
    std::vector Args = {Out, In, weft_value_arg(&N, sizeof N)};
    if (Scratch)
      Args.push_back(weft_local_arg(Scratch));
    return Args;
  }

  std::string Line;
  weft_range Range = {};
  uint32_t N, CRC;
  size_t Scratch;

private:
  /// Parses `X[,Y[,Z]]`, and returns how many there were.
  static uint32_t parseSizes(const std::string &Text, uint64_t (&Sizes)[3]) {
    std::istringstream Parts(Text);
    uint32_t Count = 0;
    for (std::string Part; Count < 3 && std::getline(Parts, Part, ',');)
      Sizes[Count++] = std::stoull(Part);
    return Count;
  }
};

struct KernelFile {
  explicit KernelFile(const std::string &Path) : Path(Path) {
    std::ifstream File(Path);
    for (std::string Line; std::getline(File, Line);) {
      Text += Line + '\n';
      std::string Rest = Line.substr(Line.find(':') + 1);
      if (Line.starts_with("// options:"))
        Options += Rest;
      if (Line.starts_with("// launch: "))
        Launches.emplace_back(Rest.substr(1));
    }
  }

  std::string Path, Text, Options;
  std::vector<TestLaunch> Launches;
};

#endif // WEFT_TEST_SEMANTICS_KERNELFILE_H
