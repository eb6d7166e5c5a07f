//===- Repairs.cpp - Source that nvcc takes and Clang does not ------------===//

#include "Repairs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

namespace {

struct Complaint {
  std::string File, Message;
  unsigned Line = 0, Column = 0;
};

/// The changes to one file. Both sides may ask for the same one.
class Editor {
public:
  explicit Editor(std::string Original) : Text(std::move(Original)) {}
  void repair(const Complaint &C);
  bool hasChanges() const { return !Edits.empty(); }
  std::string finish() &&;

private:
  StringRef before(size_t At) const { return StringRef(Text).take_front(At); }
  StringRef after(size_t At) const { return StringRef(Text).substr(At); }
  size_t findLineStart(size_t At) const { return before(At).rfind('\n') + 1; }
  void replace(size_t At, size_t Length, const Twine &New) {
    Edits[At] = {Length, New.str()};
  }

  bool dropUnrollPragma(size_t At);
  void joinChevrons(size_t At);
  void addExecutionSpace(size_t At, StringRef Space);
  void skipSharedConstructor(size_t At);
  void countInBytes(size_t At);
  void compileOnlyIfUsed(size_t At);
  void clearArray(size_t At);
  void narrowPointer(size_t At);
  void dropDeviceFromShared(size_t At);

  std::string Text;
  std::map<size_t, std::pair<size_t, std::string>> Edits;
};

} // namespace

static bool isNameChar(char C) { return isAlnum(C) || C == '_'; }

static StringRef dropName(StringRef Text) {
  while (!Text.empty() && isNameChar(Text.back()))
    Text = Text.drop_back();
  return Text;
}

/// The pragma is a hint to nvcc, wherever it stands and whatever it counts.
bool Editor::dropUnrollPragma(size_t At) {
  static const Regex Pragma("^[ \t]*#[ \t]*pragma[ \t]+(no)?unroll");
  size_t Start = findLineStart(At);
  StringRef Line = after(Start).split('\n').first;
  if (!Pragma.match(Line))
    return false;
  replace(Start, Line.size(), "");
  return true;
}

/// \p At is the last `<` of a launch that is written `<< <` and `>> >`.
void Editor::joinChevrons(size_t At) {
  if (!before(At + 1).ends_with("<< <"))
    return;
  replace(At - 1, 2, "< ");
  if (size_t End = after(At).split(';').first.find(">> >");
      End != StringRef::npos)
    replace(At + End + 2, 2, "> ");
}

/// To nvcc, a function runs wherever any of its declarations says. \p At is its
/// name, after the scopes that qualify it.
void Editor::addExecutionSpace(size_t At, StringRef Space) {
  StringRef Head = before(At);
  while (Head.consume_back("::")) {
    for (int Depth = 0; !Head.empty() && (Depth || Head.back() == '>');
         Head = Head.drop_back())
      Depth += (Head.back() == '>') - (Head.back() == '<');
    Head = dropName(Head);
  }
  if (!Head.rtrim().ends_with(Space))
    replace(Head.size(), 0, " " + Space + " ");
}

/// nvcc runs no constructor for shared memory. So the declaration becomes a
/// struct's members, and each name a reference into plain bytes.
void Editor::skipSharedConstructor(size_t At) {
  size_t Start = before(At).find_last_of(";{}") + 1;
  size_t Keyword = Text.find("__shared__", Start), End = Text.find(';', At);
  if (Keyword > At || End == std::string::npos)
    return;
  // An initializer is an error to nvcc too.
  if (Text.find_first_of("={", At) < End)
    return;
  StringRef Head = before(Keyword).rtrim();
  Start = Head.consume_back("static") ? Head.size() : Keyword;
  replace(Start, Keyword + strlen("__shared__") - Start,
          formatv("struct __weft_shared{0} {{", End));
  std::string &Tail = Edits[End].second;
  if (Tail.empty())
    Tail = formatv("; }; __shared__ __weft::__bytes_of<__weft_shared{0}> "
                   "__weft_bytes{0}",
                   End);
  // Clang may have stopped before it came to the later names.
  int Depth = 0;
  for (size_t I = At; I != End; ++I) {
    Depth += (Text[I] == '[') - (Text[I] == ']');
    if (I != At && (Depth || Text[I] != ','))
      continue;
    std::string Reference =
        formatv("; auto &{0} = __weft_bytes{1}.__get().{0}",
                after(I).drop_until(isNameChar).take_while(isNameChar), End);
    if (!StringRef(Tail + ";").contains(Reference + ";"))
      Tail += Reference;
  }
}

/// \p At is the operator of `p + n` or `p - n`, where `p` is a `void *`.
void Editor::countInBytes(size_t At) {
  StringRef Rest = after(At);
  if (Rest.size() > 1 && StringRef("+-").contains(Rest[0]) &&
      !StringRef("+-=").contains(Rest[1]))
    replace(At, 0, "+ __weft::__in_bytes() ");
}

/// \p At uses something of the host's, in a function that is also the device's.
void Editor::compileOnlyIfUsed(size_t At) {
  size_t Space = before(At).rfind("__host__");
  if (Space != StringRef::npos && !before(Space).ends_with("__weft_if_used "))
    replace(Space, 0, "__weft_if_used ");
}

/// \p At is the length of a variable-length array, perhaps with `= {0}`.
void Editor::clearArray(size_t At) {
  static const Regex Zero("^[^=;]*(= *[{] *0?[.0f]* *[}]) *;");
  SmallVector<StringRef, 2> Parts;
  if (!Zero.match(after(At), &Parts))
    return;
  StringRef Head = before(At).rsplit('[').first;
  while (Head.ends_with("]") && Head.contains('['))
    Head = Head.rsplit('[').first;
  replace(Parts[1].data() - Text.data(), Parts[1].size(),
          formatv("; __builtin_memset({0}, 0, sizeof({0}))",
                  Head.substr(dropName(Head).size())));
}

/// \p At starts a cast such as `(int)p`, which tests an alignment.
void Editor::narrowPointer(size_t At) {
  if (size_t End = Text.find(')', At);
      Text[At] == '(' && End != std::string::npos)
    replace(End + 1, 0, "(size_t)");
}

/// \p At is where a local variable may be `__device__ __shared__`.
void Editor::dropDeviceFromShared(size_t At) {
  static const Regex Both("^__device__[^;]*__shared__");
  if (Both.match(after(At)))
    replace(At, strlen("__device__"), "");
}

void Editor::repair(const Complaint &C) {
  size_t At = 0;
  for (unsigned Line = 1; Line != C.Line && At < Text.size(); ++Line)
    At = std::min(Text.find('\n', At), Text.size()) + 1;
  At += C.Column - 1;
  if (At >= Text.size() || dropUnrollPragma(At))
    return;

  StringRef Message = C.Message;
  if (Message.contains("loop to follow '#pragma")) {
    while ((At = findLineStart(At)) && !dropUnrollPragma(--At))
      ;
  } else if (Message == "expected expression") {
    joinChevrons(At);
  } else if (Message.contains("cannot overload") &&
             !Message.contains("__global__")) {
    addExecutionSpace(At, "__host__ __device__");
  } else if (Message.starts_with("out-of-line definition of")) {
    addExecutionSpace(At, "__device__");
  } else if (Message.contains("not supported for __shared__ variables") ||
             Message.starts_with("no matching constructor for init")) {
    skipSharedConstructor(At);
  } else if (Message == "arithmetic on a pointer to void") {
    countInBytes(At);
  } else if (Message.starts_with("reference to __host__") &&
             Message.ends_with("in __host__ __device__ function")) {
    compileOnlyIfUsed(At);
  } else if (Message == "variable-sized object may not be initialized") {
    clearArray(At);
  } else if (Message.starts_with("cast from pointer to smaller type")) {
    narrowPointer(At);
  } else if (Message.ends_with("not allowed on non-static local variables")) {
    dropDeviceFromShared(At);
  }
}

std::string Editor::finish() && {
  for (const auto &[At, Edit] : reverse(Edits))
    Text.replace(At, Edit.first, Edit.second);
  return std::move(Text);
}

/// The errors of \p Log, and the earlier declaration of each that has one.
static std::vector<Complaint> findComplaints(StringRef Log) {
  static const Regex Color("\033\\[[0-9;]*m"),
      Diagnostic("^(([^ ].*):([0-9]+):([0-9]+)|[^ ]+): (error|note): (.*)");
  std::vector<Complaint> Found;
  for (StringRef Colored : split(Log, '\n')) {
    std::string Line = Colored.str();
    while (Color.match(Line))
      Line = Color.sub("", Line);
    SmallVector<StringRef> Parts;
    if (!Diagnostic.match(Line, &Parts))
      continue;
    Complaint C = {Parts[2].str(), Parts[6].str()};
    Parts[3].getAsInteger(10, C.Line);
    Parts[4].getAsInteger(10, C.Column);
    if (Parts[5] == "note") {
      if (C.Message != "previous declaration is here" || Found.empty())
        continue;
      C.Message = Found.back().Message;
    }
    Found.push_back(std::move(C));
  }
  return Found;
}

Error Repairs::save(const std::string &File, std::string Text) {
  Copy &Repaired = Copies[File];
  Repaired.Text = std::move(Text);
  if (Repaired.Path.empty()) {
    if (std::error_code Code =
            sys::fs::createTemporaryFile("weft-nvcc", "cu", Repaired.Path))
      return createStringError("cannot create a temporary file: " +
                               Code.message());
    Repaired.Remover.setFile(Repaired.Path);
  }
  return writeToOutput(Repaired.Path, [&](raw_ostream &OS) {
    OS << Repaired.Text;
    return Error::success();
  });
}

Expected<bool> Repairs::add(StringRef Log) {
  bool Changed = false;
  std::map<std::string, Editor> Editors;
  for (const Complaint &C : findComplaints(Log)) {
    if (StringRef(C.Message).starts_with("unknown argument")) {
      Unknown.emplace_back(
          StringRef(C.Message).split('\'').second.split('\'').first);
      Changed = true;
    }
    SmallString<128> Real;
    if (!C.Line || sys::fs::real_path(C.File, Real))
      continue;
    std::string File(Real);
    if (auto Known = Copies.find(File); Known != Copies.end())
      Editors.try_emplace(File, Known->second.Text).first->second.repair(C);
    else if (auto Buffer = MemoryBuffer::getFile(File))
      Editors.try_emplace(File, (*Buffer)->getBuffer().str())
          .first->second.repair(C);
  }
  for (auto &[File, Edited] : Editors) {
    if (!Edited.hasChanges())
      continue;
    if (Error Err = save(File, std::move(Edited).finish()))
      return Err;
    Changed = true;
  }
  return Changed;
}

void Repairs::applyTo(Arguments &Command) const {
  erase_if(Command, [&](StringRef Arg) { return is_contained(Unknown, Arg); });
  for (const auto &[File, Repaired] : Copies)
    append_values(Command, "-Xclang", "-remap-file", "-Xclang",
                  (File + ";" + Repaired.Path).str());
}
