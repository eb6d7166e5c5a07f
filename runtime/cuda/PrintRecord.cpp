#include "PrintRecord.h"

#include "weft/gpu_code.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

namespace weft::rt::cuda {

namespace {

class RecordPrinter {
public:
  RecordPrinter(std::string_view Record, uint32_t ArgCount, FILE *To)
      : Record(Record), Args(Record.substr(sizeof(weft_gpu_print_record),
                                           ArgCount * sizeof(uint64_t))),
        To(To) {}

  void print();

private:
  uint64_t takeArgument();
  std::string_view stringAt(uint64_t Offset) const;
  std::string takeOptions(std::string_view Text);
  void convert(std::string Spec, std::string_view Length, char Kind);
  void write(std::string_view Text) const {
    std::fwrite(Text.data(), 1, Text.size(), To);
  }

  std::string_view Record, Args;
  FILE *To;
};

} // namespace

static bool isOneOf(char C, std::string_view Set) {
  return Set.find(C) != std::string_view::npos;
}

/// Removes the characters of \p Set from the start of \p Text, and yields them.
static std::string_view consume(std::string_view &Text, std::string_view Set) {
  std::string_view Taken = Text.substr(0, Text.find_first_not_of(Set));
  Text.remove_prefix(Taken.size());
  return Taken;
}

/// An argument that is missing prints as zero.
uint64_t RecordPrinter::takeArgument() {
  uint64_t Word = 0;
  if (Args.size() >= sizeof(Word)) {
    std::memcpy(&Word, Args.data(), sizeof(Word));
    Args.remove_prefix(sizeof(Word));
  }
  return Word;
}

std::string_view RecordPrinter::stringAt(uint64_t Offset) const {
  std::string_view Rest = Record.substr(std::min(Offset, Record.size()));
  return Rest.substr(0, Rest.find('\0'));
}

/// Flags, width and precision, with a number in the place of each `*`.
std::string RecordPrinter::takeOptions(std::string_view Text) {
  std::string Spec = "%";
  for (char C : Text) {
    if (C != '*') {
      Spec += C;
      continue;
    }
    auto Number = int32_t(takeArgument());
    // A negative precision counts as none.
    if (Number < 0 && Spec.back() == '.')
      Spec.pop_back();
    else
      Spec += std::to_string(Number);
  }
  return Spec;
}

void RecordPrinter::convert(std::string Spec, std::string_view Length,
                            char Kind) {
  uint64_t Word = takeArgument();
  auto Print = [&](std::string_view Modifier, auto Value) {
    Spec.append(Modifier).push_back(Kind);
    std::fprintf(To, Spec.c_str(), Value);
  };
  if (Kind == 's')
    Print("", Word ? std::string(stringAt(Word)).c_str() : "(null)");
  else if (Kind == 'p')
    Print("", std::bit_cast<void *>(Word));
  else if (isOneOf(Kind, "aAeEfFgG"))
    Print("", std::bit_cast<double>(Word));
  else if (Kind == 'c' || Length.empty())
    Print("", int(Word));
  else if (Length == "h" || Length == "hh")
    Print(Length, int(Word));
  else
    Print("ll", static_cast<long long>(Word));
}

void RecordPrinter::print() {
  std::string_view Format =
      stringAt(sizeof(weft_gpu_print_record) + Args.size());
  for (size_t Percent; (Percent = Format.find('%')) != Format.npos;) {
    write(Format.substr(0, Percent));
    std::string_view Spelling = Format.substr(Percent);
    Format.remove_prefix(Percent + 1);
    std::string Spec = takeOptions(consume(Format, "-+ #0123456789.*"));
    std::string_view Length = consume(Format, "hlLjzt");
    char Kind = Format.empty() ? '\0' : Format.front();
    Format.remove_prefix(Format.empty() ? 0 : 1);
    if (isOneOf(Kind, "cdiouxXaAeEfFgGps"))
      convert(std::move(Spec), Length, Kind);
    else if (Kind == '%')
      write("%");
    else // Whatever is not a conversion, `%n` included, is printed as it
         // stands.
      write(Spelling.substr(0, Spelling.size() - Format.size()));
  }
  write(Format);
}

size_t printRecords(std::string_view Memory, FILE *To) {
  size_t Done = 0;
  for (weft_gpu_print_record Head; Memory.size() - Done >= sizeof(Head);
       Done += Head.size) {
    std::memcpy(&Head, &Memory[Done], sizeof(Head));
    if (Head.size < sizeof(Head) || Head.size > Memory.size() - Done)
      break;
    RecordPrinter(Memory.substr(Done, Head.size), Head.arg_count, To).print();
  }
  return Done;
}

} // namespace weft::rt::cuda
