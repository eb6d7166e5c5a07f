//===- CUDARepairs.cpp - Source that nvcc takes and Clang does not --------===//

#include "CUDARepairs.h"
#include "CUDARewrites.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace weft;
using clang::DiagnosticsEngine;

namespace {

/// Keeps Clang's errors, and prints nothing.
struct Listener : clang::DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  std::vector<Complaint> Complaints;
  std::set<std::string> UnknownOptions;
  bool ClashesWithReferences = false;
};

} // namespace

/// Whether \p Note says that a program's name is also that of the template
/// `texture` or `surface`. CUDA 12 has neither, and leaves the names free.
static bool isClashWithReference(const clang::Diagnostic &Note) {
  using namespace clang::diag;
  return is_contained<unsigned>({note_previous_definition,
                                 note_ambiguous_candidate,
                                 note_template_prev_declaration},
                                Note.getID()) &&
         Note.getLocation().isValid() &&
         Note.getSourceManager()
             .getFilename(
                 Note.getSourceManager().getFileLoc(Note.getLocation()))
             .ends_with("weft_cuda/texture_references.h");
}

void Listener::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                const clang::Diagnostic &Info) {
  using namespace clang::diag;
  unsigned ID = Info.getID();
  if (ID == err_drv_unknown_argument ||
      ID == err_drv_unknown_argument_with_suggestion)
    UnknownOptions.insert(Info.getArgStdStr(0));
  if (ID == note_previous_declaration && !Complaints.empty() &&
      Complaints.back().Earlier.isInvalid())
    Complaints.back().Earlier = Info.getLocation();
  ClashesWithReferences |= isClashWithReference(Info);
  if (Level < DiagnosticsEngine::Error || Info.getLocation().isInvalid())
    return;
  Complaint &New = Complaints.emplace_back(ID, Info.getLocation());
  for (unsigned I : seq(Info.getNumArgs()))
    New.Args.push_back(Info.getArgKind(I) == DiagnosticsEngine::ak_std_string
                           ? 0
                           : Info.getRawArg(I));
}

/// Parses a file, and makes its rewrites while the syntax tree is still there.
class CUDARepairs::Action : public clang::SyntaxOnlyAction {
public:
  Action(const Listener &Heard, std::set<Note> &Notes)
      : Heard(Heard), Notes(Notes) {}

  /// The new text of each file that has changed, by its real path.
  std::map<std::string, std::string> Texts;

private:
  void EndSourceFileAction() override;

  const Listener &Heard;
  std::set<Note> &Notes;
};

static std::pair<std::string, unsigned>
getRealPlace(const clang::SourceManager &Sources, clang::SourceLocation Place) {
  SmallString<128> Path;
  (void)sys::fs::real_path(Sources.getFilename(Place), Path);
  return {std::string(Path), Sources.getFileOffset(Place)};
}

void CUDARepairs::Action::EndSourceFileAction() {
  clang::CompilerInstance &Clang = getCompilerInstance();
  const clang::SourceManager &Sources = Clang.getSourceManager();
  // A file may be included twice, so these go by its real path and an offset.
  std::map<std::pair<std::string, unsigned>, Edit> Edits;
  auto IsFree = [&](const Edit &E) {
    auto Place = getRealPlace(Sources, E.Place);
    return !Place.first.empty() && !Edits.contains(Place);
  };
  for (Rewrite &R : findRewrites(Clang.getASTContext(), Heard.Complaints)) {
    // One that meets another is the same, or else comes up again next time.
    if (!all_of(R.Edits, IsFree))
      continue;
    clang::PresumedLoc Shown = Sources.getPresumedLoc(R.Edits.front().Place);
    Notes.insert({Shown.getFilename(), Shown.getLine(), R.Note});
    for (const Edit &E : R.Edits)
      Edits.emplace(getRealPlace(Sources, E.Place), E);
  }
  for (const auto &[Place, E] : reverse(Edits))
    Texts
        .try_emplace(Place.first,
                     Sources.getBufferData(Sources.getFileID(E.Place)))
        .first->second.replace(Place.second, E.Length, E.Text);
}

Error CUDARepairs::save(const std::string &File, StringRef Text) {
  Copy &Repaired = Copies[File];
  if (Repaired.Path.empty()) {
    if (std::error_code Code =
            sys::fs::createTemporaryFile("weft", "cu", Repaired.Path))
      return createStringError("cannot create a temporary file: " +
                               Code.message());
    Repaired.Remover.setFile(Repaired.Path);
  }
  return writeToOutput(Repaired.Path, [&](raw_ostream &OS) {
    OS << Text;
    return Error::success();
  });
}

Expected<bool> CUDARepairs::add(std::vector<std::string> Command) {
  applyTo(Command);
  append_values(Command, "-ferror-limit=0", "-Wno-fatal-errors");
  Listener Heard;
  clang::DiagnosticOptions Format;
  clang::CreateInvocationOptions Options;
  Options.Diags = clang::CompilerInstance::createDiagnostics(
      *vfs::getRealFileSystem(), Format, &Heard, /*ShouldOwnClient=*/false);
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      clang::createInvocation(
          map_to_vector(Command, [](auto &Arg) { return Arg.c_str(); }),
          Options);
  size_t Known = Unknown.size();
  Unknown.merge(Heard.UnknownOptions);
  if (!Invocation || Unknown.size() != Known)
    return Unknown.size() != Known;

  // This run writes no file, and the process outlives it.
  Invocation->getDependencyOutputOpts() = {};
  Invocation->getFrontendOpts().DisableFree = false;
  clang::CompilerInstance Clang(Invocation);
  Clang.createVirtualFileSystem();
  Clang.createDiagnostics(&Heard, /*ShouldOwnClient=*/false);
  Clang.setVerboseOutputStream(std::make_unique<raw_null_ostream>());
  Action Parse(Heard, Notes);
  Clang.ExecuteAction(Parse);
  if (Heard.ClashesWithReferences && !HidesReferences)
    return HidesReferences = true;
  for (const auto &[File, Text] : Parse.Texts)
    if (Error Err = save(File, Text))
      return Err;
  return !Parse.Texts.empty();
}

void CUDARepairs::applyTo(std::vector<std::string> &Command) const {
  erase_if(Command, [&](auto &Arg) { return Unknown.contains(Arg); });
  if (HidesReferences)
    Command.emplace_back("-DWEFT_CUDA_HIDE_REFERENCES");
  for (const auto &[File, Repaired] : Copies)
    append_values(Command, "-Xclang", "-remap-file", "-Xclang",
                  (File + ";" + Repaired.Path).str());
}

void CUDARepairs::print(raw_ostream &OS) const {
  for (const std::string &Option : Unknown)
    OS << "note: ignoring the option '" << Option
       << "', which Clang does not know\n";
  for (const Note &N : Notes)
    OS << N.File << ':' << N.Line << ": note: " << N.Text << '\n';
}
