//===- BuildOptions.cpp - OpenCL's build options --------------------------===//

#include "weft/Frontend/BuildOptions.h"
#include "weft/Pipelines/Pipelines.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral OpenQuote = "\"";

static constexpr StringLiteral FrontendFlags[] = {
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-single-precision-constant",
    "-cl-std=CL1.0",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
    "-cl-uniform-work-group-size",
    "-cl-unsafe-math-optimizations",
    "-w",
};

/// These permit what Weft never does, or ask for what it always does.
static constexpr StringLiteral IgnoredFlags[] = {
    "-cl-kernel-arg-info",
    "-cl-no-signed-zeroes",
    "-cl-no-subgroup-ifp",
    "-cl-strict-aliasing",
    "-O1",
    "-O2",
    "-O3",
};

static void addNames(std::vector<std::string> &Names, StringRef List) {
  for (StringRef Name : split(List, ','))
    if (!Name.trim().empty())
      Names.emplace_back(Name.trim());
}

/// Whether \p Arg is one of the options that act after the front end.
static Expected<bool> applyLoweringOption(StringRef Arg,
                                          BuildOptions &Options) {
  if (Arg == "-cl-opt-disable" || Arg == "-O0") {
    Options.Optimize = false;
  } else if (Arg == "-g") {
    Options.Debug = true;
  } else if (Arg == "-weft-check") {
    Options.Check = true;
  } else if (Arg.consume_front("-weft-width=")) {
    if (!to_integer(Arg, Options.Width, 10) || !isPowerOf2_32(Options.Width) ||
        Options.Width > MaxForcedWidth)
      return createStringError("the width must be a power of two up to " +
                               Twine(MaxForcedWidth) + ", not '" + Arg + "'");
  } else if (Arg.consume_front("-weft-plan=")) {
    Options.Plan = Arg;
  } else if (Arg.consume_front("-weft-mapping=")) {
    if (Error Err = parseMappingOptions(Arg).takeError())
      return Err;
    Options.Mapping = Arg;
  } else if (Arg.consume_front("-weft-disable=")) {
    addNames(Options.Controls.Disabled, Arg);
  } else {
    return false;
  }
  return true;
}

static bool isWarningOption(StringRef Arg) {
  return Arg.size() > 2 && Arg.starts_with("-W") && !Arg.contains(',');
}

Expected<BuildOptions> weft::parseBuildOptions(ArrayRef<std::string> Args) {
  if (!Args.empty() && Args.back() == OpenQuote)
    return createStringError("a double quote in the options is not closed");
  BuildOptions Options;
  while (!Args.empty()) {
    StringRef Arg = Args.consume_front();
    Expected<bool> IsLowering = applyLoweringOption(Arg, Options);
    if (!IsLowering)
      return IsLowering.takeError();

    if (*IsLowering) {
      Options.LoweringArgs.push_back(Arg.str());
    } else if (is_contained({"-D", "-U", "-I"}, Arg.take_front(2))) {
      StringRef Value = Arg.drop_front(2);
      if (Value.empty() && !Args.empty())
        Value = Args.consume_front();
      if (Value.empty())
        return createStringError("the option '" + Arg + "' needs a value");
      Options.FrontendArgs.push_back(Arg.take_front(2).str());
      Options.FrontendArgs.push_back(Value.str());
    } else if (is_contained(FrontendFlags, Arg) || isWarningOption(Arg)) {
      Options.FrontendArgs.push_back(Arg.str());
    } else if (Arg == "-cl-denorms-are-zero") {
      Options.FrontendArgs.push_back("-fdenormal-fp-math=preserve-sign");
    } else if (Arg.consume_front("-weft-print-after=")) {
      addNames(Options.Controls.PrintAfter, Arg);
    } else if (Arg == "-weft-edge-groups") {
      Options.EdgeGroups = true;
    } else if (Arg.consume_front("-weft-constant=")) {
      auto [Number, Value] = Arg.split('=');
      uint32_t Id;
      if (!to_integer(Number, Id, 10) || Value.empty())
        return createStringError("expected ID=VALUE for a specialization "
                                 "constant, not '" +
                                 Arg + "'");
      Options.Constants[Id] = Value;
    } else if (Arg == "-create-library") {
      Options.CreateLibrary = true;
    } else if (Arg == "-enable-link-options") {
      Options.EnableLinkOptions = true;
    } else if (!is_contained(IgnoredFlags, Arg)) {
      return createStringError("unknown build option '" + Arg + "'");
    }
  }
  if (Options.EnableLinkOptions && !Options.CreateLibrary)
    return createStringError("-enable-link-options needs -create-library");
  if (Error Err = checkPassControls(Options.Controls))
    return Err;
  return Options;
}

/// The length of the character constant that \p Text starts with, or 0.
static size_t measureCharacterConstant(StringRef Text) {
  if (Text.size() < 3 || Text[0] != '\'')
    return 0;
  size_t End = Text[1] == '\\' ? Text.find_if_not(isAlnum, 3) : 2;
  return End < Text.size() && Text[End] == '\'' ? End + 1 : 0;
}

/// What a pair of single quotes at the start of \p Text holds, if the second
/// ends a word.
static std::optional<StringRef> takeSingleQuoted(StringRef &Text) {
  if (!Text.starts_with('\''))
    return std::nullopt;
  for (size_t End = 1; End != Text.size(); ++End)
    if (Text[End] == '\'' &&
        (End + 1 == Text.size() || isSpace(Text[End + 1]))) {
      StringRef Inside = Text.slice(1, End);
      Text = Text.drop_front(End + 1);
      return Inside;
    }
  return std::nullopt;
}

/// Whether \p Text starts with a macro's value in a shell's quotes, which is
/// too long to be even a constant of several characters.
static bool startsWithQuotedValue(StringRef Text) {
  if (measureCharacterConstant(Text))
    return false;
  std::optional<StringRef> Value = takeSingleQuoted(Text);
  return Value && (Value->size() > 4 || Value->contains(' ')) &&
         Value->find_first_of("'\\") == StringRef::npos;
}

/// Neither of LLVM's tokenizers will do. A shell's rules would turn
/// `-D DIGIT='7'` into 7, and those of Windows split `-D BLANK=' '`.
static std::string takeWord(StringRef &Text, bool &InQuotes) {
  std::string Word;
  while (!Text.empty() && (InQuotes || !isSpace(Text.front()))) {
    if (!InQuotes && (is_contained({"", "-D", "-U", "-I"}, Word) ||
                      (Word.back() == '=' && startsWithQuotedValue(Text))))
      if (std::optional<StringRef> Rest = takeSingleQuoted(Text))
        return Word + Rest->str();

    // In `dogs' 'cats`, the first quote is an apostrophe.
    bool FollowsName = !Word.empty() && isAlnum(Word.back());
    size_t Length = FollowsName ? 0 : measureCharacterConstant(Text);
    if (!Length && Text.consume_front("\"")) {
      InQuotes = !InQuotes;
      continue;
    }
    if (!Length && Text.size() > 1 && Text[0] == '\\') {
      if (Text[1] == '\\')
        Length = 2;
      else if (Text[1] == '"' || Text[1] == '\'' || isSpace(Text[1]))
        Text = Text.drop_front();
    }
    Length = std::max<size_t>(Length, 1);
    Word += Text.take_front(Length);
    Text = Text.drop_front(Length);
  }
  return Word;
}

std::vector<std::string> weft::splitBuildOptions(StringRef Text) {
  std::vector<std::string> Words;
  bool InQuotes = false;
  while (!(Text = Text.drop_while(isSpace)).empty())
    if (std::string Word = takeWord(Text, InQuotes); !Word.empty())
      Words.push_back(std::move(Word));
  if (InQuotes)
    Words.emplace_back(OpenQuote);
  return Words;
}
