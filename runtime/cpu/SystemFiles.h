// Reading the small text files of /proc and /sys.

#ifndef WEFT_RUNTIME_CPU_SYSTEMFILES_H
#define WEFT_RUNTIME_CPU_SYSTEMFILES_H

#include <algorithm>
#include <cstdio>
#include <string>

namespace weft::rt {

/// The first \p Bytes of a file, or nothing if it is not there.
inline std::string readHead(const std::string &Path, size_t Bytes = 4096) {
  std::string Text(Bytes, 0);
  FILE *File = fopen(Path.c_str(), "re");
  Text.resize(File ? fread(Text.data(), 1, Text.size(), File) : 0);
  if (File)
    fclose(File);
  return Text;
}

/// Removes and returns what precedes the first \p Separator.
inline std::string_view takeUntil(std::string_view &Text, char Separator) {
  std::string_view Head = Text.substr(0, Text.find(Separator));
  Text.remove_prefix(std::min(Head.size() + 1, Text.size()));
  return Head;
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_SYSTEMFILES_H
