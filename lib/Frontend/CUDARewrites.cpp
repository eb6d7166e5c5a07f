//===- CUDARewrites.cpp - What nvcc takes, in terms Clang does ------------===//
//
// weft_cuda/repairs.h defines the names that these write into a program.
//
//===----------------------------------------------------------------------===//

#include "CUDARewrites.h"
#include "RawTokens.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace clang;
using namespace weft;
using llvm::formatv;
using llvm::is_contained;

namespace {

/// A token, and its neighbours by their distance from it.
struct Cursor {
  StringRef operator[](int Distance) const { return (*File)[Index + Distance]; }
  Cursor operator+(int Distance) const { return {File, Index + Distance}; }
  Cursor operator-(int Distance) const { return {File, Index - Distance}; }
  bool startsWith(ArrayRef<StringRef> Words) const {
    return File->matches(Index, Words);
  }
  Cursor skipBrackets() const { return {File, File->skipBrackets(Index)}; }

  Edit insert(const Twine &Text) const {
    return {File->getLocation(Index), 0, Text.str()};
  }
  Edit replace(const Twine &Text) const {
    return {File->getLocation(Index), unsigned((*this)[0].size()), Text.str()};
  }

  const RawTokens *File;
  int Index;
};

/// Each rewrite has no edits if it does not apply.
class Rewriter {
public:
  explicit Rewriter(ASTContext &Parsed)
      : Parsed(Parsed), Sources(Parsed.getSourceManager()) {
    collect(*Parsed.getTranslationUnitDecl());
  }
  Rewrite answer(const Complaint &C);

private:
  void collect(const DeclContext &Scope);
  Cursor findToken(SourceLocation InFile);
  Cursor findWritten(SourceLocation Place);
  Cursor findExpanded(SourceLocation Place) {
    return findToken(Sources.getExpansionLoc(Place));
  }
  bool contains(SourceRange Range, SourceLocation Place) const;

  Rewrite joinExecutionSpaces(const Complaint &C);
  Rewrite inheritDevice(const Complaint &C);
  Rewrite compileOnlyIfUsed(const Complaint &C);
  Rewrite skipSharedConstructor(SourceLocation Name);
  Rewrite overlayShared(SourceLocation Attribute);
  Rewrite clearArray(SourceLocation Length);
  Rewrite escapeRegisters(SourceLocation InText);

  ASTContext &Parsed;
  const SourceManager &Sources;
  std::map<FileID, RawTokens> Files;
  /// In the order of the source, with a template's as they are written.
  std::vector<const FunctionDecl *> Functions;
  std::vector<const VarDecl *> Locals, Externs;
};

} // namespace

void Rewriter::collect(const DeclContext &Scope) {
  for (const Decl *D : Scope.decls()) {
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      D = Friend->getFriendDecl();
    if (const auto *Template = dyn_cast_or_null<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(D))
      Functions.push_back(Function);
    if (const auto *V = dyn_cast_or_null<VarDecl>(D); V && V->isLocalVarDecl())
      Locals.push_back(V);
    if (const auto *V = dyn_cast_or_null<VarDecl>(D);
        V && V->hasExternalStorage())
      Externs.push_back(V);
    if (const auto *Inner = dyn_cast_or_null<DeclContext>(D))
      collect(*Inner);
  }
}

Cursor Rewriter::findToken(SourceLocation InFile) {
  FileID File =
      InFile.isValid() ? Sources.getFileID(InFile) : Sources.getMainFileID();
  const RawTokens &Tokens =
      Files.try_emplace(File, Sources, File, Parsed.getLangOpts())
          .first->second;
  return {&Tokens, Tokens.find(InFile)};
}

/// Finds no token in the definition of a macro, which has other uses too.
Cursor Rewriter::findWritten(SourceLocation Place) {
  while (Place.isMacroID() && Sources.isMacroArgExpansion(Place))
    Place = Sources.getImmediateSpellingLoc(Place);
  return findToken(Place.isMacroID() ? SourceLocation() : Place);
}

bool Rewriter::contains(SourceRange Range, SourceLocation Place) const {
  return Range.isValid() &&
         Sources.isPointWithin(Sources.getExpansionLoc(Place),
                               Sources.getExpansionLoc(Range.getBegin()),
                               Sources.getExpansionLoc(Range.getEnd()));
}

/// The pragma is a hint to nvcc, wherever it stands and whatever it counts.
static Rewrite dropUnrollPragma(Cursor OnLine) {
  Cursor At = {OnLine.File, OnLine.File->findLineStart(OnLine.Index)};
  Rewrite Result = {{}, "ignoring this #pragma"};
  if (At.startsWith({"#", "pragma"}) &&
      is_contained({"unroll", "nounroll"}, At[2]))
    for (int End = At.File->findLineEnd(At.Index); At.Index != End; ++At.Index)
      Result.Edits.push_back(At.replace(""));
  return Result;
}

/// Drops the pragma among the directives before \p Statement.
static Rewrite dropStrayPragma(Cursor Statement) {
  for (Cursor At = Statement;;) {
    At.Index = At.File->findLineStart(At.Index - 1);
    if (Rewrite Dropped = dropUnrollPragma(At);
        !Dropped.Edits.empty() || At[0] != "#")
      return Dropped;
  }
}

/// \p Last is the third chevron of `<< <` or `>> >`, as editors write a launch.
static Rewrite joinChevrons(Cursor Last) {
  Rewrite Result = {{}, "reading '<< <' and '>> >' as a launch"};
  auto Join = [&](Cursor Pair) {
    Result.Edits.push_back(Pair.replace(Pair[0] + Pair[1]));
    Result.Edits.push_back((Pair + 1).replace(""));
  };
  Cursor At = Last - 1;
  if (At.startsWith({"<<", "<"})) {
    Join(At);
    while (!At.startsWith({">>", ">", "("}) &&
           !is_contained({">>>", ";", ""}, At[0]))
      At = At.skipBrackets();
  }
  if (At.startsWith({">>", ">"}))
    Join(At);
  return Result;
}

/// The first of the scopes that qualify \p Name.
static Cursor findQualifiers(Cursor Name) {
  while (Name[-1] == "::") {
    Name = Name - 2;
    for (int Depth = 0; !Name[0].empty() && (Depth || Name[0][0] == '>');
         Name = Name - 1)
      if (Name[0].find_first_not_of("<>") == StringRef::npos)
        Depth += Name[0].count('>') - Name[0].count('<');
  }
  return Name;
}

/// To nvcc, a function runs wherever any of its declarations says.
Rewrite Rewriter::joinExecutionSpaces(const Complaint &C) {
  auto Global = uint64_t(CUDAFunctionTarget::Global);
  if (C.Args[0] == Global || C.Args[2] == Global)
    return {};
  Rewrite Result = {{},
                    "taking this function as __host__ __device__, since its "
                    "declarations differ"};
  for (SourceLocation Name : {C.Place, C.Earlier})
    if (Cursor At = findQualifiers(findWritten(Name));
        !At[0].empty() && !(At - 2).startsWith({"__host__", "__device__"}))
      Result.Edits.push_back(At.insert(" __host__ __device__ "));
  return Result;
}

/// A member's definition need not repeat the `__device__` of its declaration.
Rewrite Rewriter::inheritDevice(const Complaint &C) {
  auto Name = DeclarationName::getFromOpaqueInteger(C.Args[0]);
  const auto *Class = llvm::bit_cast<const DeclContext *>(C.Args[1]);
  auto IsOnDevice = [](const NamedDecl *Member) {
    const FunctionDecl *Function = Member->getAsFunction();
    return Function && Function->hasAttr<CUDADeviceAttr>();
  };
  Cursor At = findQualifiers(findWritten(C.Place));
  if (At[-1] == "__device__" || llvm::none_of(Class->lookup(Name), IsOnDevice))
    return {};
  return {{At.insert(" __device__ ")},
          "taking this definition as __device__, like its declaration"};
}

/// nvcc objects to a use of something of the host's only if a kernel reaches
/// it.
Rewrite Rewriter::compileOnlyIfUsed(const Complaint &C) {
  if (C.Args[0] != uint64_t(CUDAFunctionTarget::Host) ||
      C.Args[3] != uint64_t(CUDAFunctionTarget::HostDevice))
    return {};
  for (const FunctionDecl *F : Functions)
    if (F->doesThisDeclarationHaveABody() && !F->isInlined() &&
        !findWritten(F->getLocation())[0].empty() &&
        contains(F->getSourceRange(), C.Place))
      return {{findExpanded(F->getInnerLocStart()).insert("__weft_if_used ")},
              "compiling this function for the device only if a kernel calls "
              "it, since it uses something of the host's"};
  return {};
}

/// The token after \p Name and its array bounds.
static Cursor skipDeclarator(Cursor Name) {
  Cursor At = Name + 1;
  while (At[0] == "[")
    At = At.skipBrackets();
  return At;
}

/// Whether the rest of the block could tell a reference from the object.
static bool asksForType(Cursor At, StringRef Name) {
  for (int Depth = 0; Depth >= 0 && !At[0].empty(); At = At + 1) {
    Depth += (At[0] == "{") - (At[0] == "}");
    if (At.startsWith({"decltype", "("}) && At[3] == ")" &&
        (At[2] == Name || At[2] == "auto"))
      return true;
  }
  return false;
}

/// nvcc runs no constructor for shared memory. So the declaration becomes a
/// struct's members, in a union. Each name becomes a constant reference, which
/// a lambda does not capture, just as it would not capture the variable.
Rewrite Rewriter::skipSharedConstructor(SourceLocation Name) {
  auto Found = llvm::find_if(
      Locals, [&](const VarDecl *V) { return V->getLocation() == Name; });
  if (Found == Locals.end() || !(*Found)->hasAttr<CUDASharedAttr>())
    return {};
  Cursor Shared = findExpanded((*Found)->getAttr<CUDASharedAttr>()->getLoc());
  Cursor Start = findExpanded((*Found)->getBeginLoc()), End = Start;
  Start.Index = std::min(Start.Index, Shared.Index);
  std::string References;
  for (const VarDecl *V : Locals) {
    if (V->getBeginLoc() != (*Found)->getBeginLoc())
      continue;
    End = skipDeclarator(findWritten(V->getLocation()));
    // An initializer is an error to nvcc too.
    if (!is_contained({",", ";"}, End[0]) || asksForType(End, V->getName()))
      return {};
    References += formatv(" constexpr auto &{0} = __weft_shared_{1}.__all.{0};",
                          V->getName(), (*Found)->getName());
  }
  if (Shared[0] != "__shared__" || End[0] != ";")
    return {};

  Rewrite Result = {{}, "running no constructor for this __shared__ variable"};
  auto IsStorage = [](StringRef Word) {
    return is_contained({"static", "__device__", "__shared__"}, Word);
  };
  while (IsStorage(Start[-1]))
    Start = Start - 1;
  StringRef First = (*Found)->getName();
  Result.Edits.push_back(Start.replace("struct __weft_members_" + First +
                                       " { " +
                                       (IsStorage(Start[0]) ? "" : Start[0])));
  for (Cursor At = Start + 1; At.Index < End.Index; At = At + 1)
    if (IsStorage(At[0]))
      Result.Edits.push_back(At.replace(""));
  Result.Edits.push_back(
      End.replace("; }; __shared__ __weft::__unconstructed<__weft_members_" +
                  First + "> __weft_shared_" + First + ";" + References));
  return Result;
}

/// To Clang, only an array without a size can be the dynamic shared memory. So
/// the variable becomes the first element of one.
Rewrite Rewriter::overlayShared(SourceLocation Attribute) {
  Cursor Start = findExpanded(Attribute), End = Start;
  while (!is_contained({";", ""}, End[0]))
    End = End + 1;
  Rewrite Result = {{}, "laying this variable over the dynamic shared memory"};
  std::string References;
  for (const VarDecl *V : Externs) {
    Cursor Name = findWritten(V->getLocation());
    if (Name.File != Start.File || Name.Index < Start.Index ||
        Name.Index > End.Index || V->getType()->isIncompleteArrayType())
      continue;
    if (V->isLocalVarDecl() && asksForType(End, Name[0]))
      return {};
    // Each function may give the name a type of its own.
    std::string Array =
        formatv("__weft_dynamic_{0}_{1}", Name[0],
                Sources.getExpansionLineNumber(V->getLocation()));
    Result.Edits.push_back(Name.replace(Array + "[]"));
    References += formatv(" {0}constexpr auto &{1} = *{2};",
                          V->isLocalVarDecl() ? "" : "static ", Name[0], Array);
  }
  if (Result.Edits.empty())
    return {};
  Result.Edits.push_back(End.replace(";" + References));
  return Result;
}

/// `int a[n] = {0};`, for the types whose zero has no bit set.
Rewrite Rewriter::clearArray(SourceLocation Length) {
  Cursor Bound = findExpanded(Length);
  for (const VarDecl *V : Locals) {
    Cursor Name = findWritten(V->getLocation()), At = skipDeclarator(Name);
    if (Name.File != Bound.File || Bound.Index <= Name.Index ||
        Bound.Index >= At.Index)
      continue;
    QualType Element = Parsed.getBaseElementType(V->getType());
    // Only where one statement may become two.
    if (!(Element->isArithmeticType() || Element->isPointerType()) ||
        is_contained({"(", ")", "else", "do"},
                     findExpanded(V->getBeginLoc())[-1]))
      return {};
    Cursor Open = At + (At[0] == "=");
    bool HasZero = Open[1].starts_with("0") && Open[1].trim("0.fuUlL").empty();
    Cursor End = Open + 2 + HasZero;
    if (Open[0] != "{" || !(End - 1).startsWith({"}", ";"}))
      return {};
    Rewrite Result = {{}, "filling this variable-length array with zeros"};
    for (; At.Index != End.Index; At = At + 1)
      Result.Edits.push_back(At.replace(""));
    Result.Edits.push_back(End.replace(
        formatv("; __builtin_memset({0}, 0, sizeof {0});", V->getName())));
    return Result;
  }
  return {};
}

/// nvcc reads `%laneid` in assembly as `%%laneid`.
Rewrite Rewriter::escapeRegisters(SourceLocation InText) {
  Cursor At = findToken(Lexer::GetBeginningOfToken(
      Sources.getSpellingLoc(InText), Sources, Parsed.getLangOpts()));
  while (At[-1].ends_with("\""))
    At = At - 1;
  Rewrite Result = {{}, "reading '%' before a name in this assembly as '%%'"};
  for (; At[0].ends_with("\""); At = At + 1) {
    std::string Text = At[0].str();
    for (size_t I = 0; (I = Text.find('%', I)) != std::string::npos; I += 2)
      if (llvm::isAlpha(Text[I + 1]) || Text[I + 1] == '_')
        Text.insert(I, "%");
    if (Text != At[0])
      Result.Edits.push_back(At.replace(Text));
  }
  return Result;
}

/// \p Operator is that of `p + n` or `p - n`, where `p` is a `void *`.
static Rewrite countInBytes(Cursor Operator) {
  if (!is_contained({"+", "-"}, Operator[0]) || Operator[1] == "__weft" ||
      Operator[-3] == "__in_bytes")
    return {};
  return {{Operator.insert("+ __weft::__in_bytes() ")},
          "counting in bytes from this pointer to void"};
}

/// \p Cast starts one such as `(int)p`, which tests an alignment.
static Rewrite narrowPointer(Cursor Cast) {
  if (Cast[0] != "(")
    return {};
  return {{Cast.skipBrackets().insert("(__weft::__address)")},
          "taking the low bits of this pointer"};
}

/// \p Device is the `__device__` of a local variable.
static Rewrite dropDeviceFromShared(Cursor Device) {
  if (Device[0] != "__device__" ||
      (Device[1] != "__shared__" && Device[-1] != "__shared__"))
    return {};
  return {{Device.replace("")}, "taking this variable as just __shared__"};
}

/// \p Name is that of a deduction guide, which no code calls.
static Rewrite widenGuide(Cursor Name) {
  return {{Name.insert(" __host__ __device__ ")},
          "taking this deduction guide as __host__ __device__"};
}

Rewrite Rewriter::answer(const Complaint &C) {
  if (Rewrite Dropped = dropUnrollPragma(findExpanded(C.Place));
      !Dropped.Edits.empty())
    return Dropped;
  switch (C.ID) {
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_expected_statement:
    return dropStrayPragma(findExpanded(C.Place));
  case diag::err_expected_expression:
    // These tokens can be nothing else, in any use of a macro.
    return joinChevrons(findToken(Sources.getSpellingLoc(C.Place)));
  case diag::err_cuda_ovl_target:
    return joinExecutionSpaces(C);
  case diag::err_member_decl_does_not_match:
    return inheritDevice(C);
  case diag::err_ref_bad_target:
    return compileOnlyIfUsed(C);
  case diag::err_shared_var_init:
  case diag::err_ovl_no_viable_function_in_init:
    return skipSharedConstructor(C.Place);
  case diag::err_cuda_extern_shared:
    return overlayShared(C.Place);
  case diag::err_asm_invalid_escape:
    return escapeRegisters(C.Place);
  case diag::err_variable_object_no_init:
    return clearArray(C.Place);
  case diag::err_typecheck_pointer_arith_void_type:
    return countInBytes(findWritten(C.Place));
  case diag::err_bad_reinterpret_cast_small_int:
    return narrowPointer(findWritten(C.Place));
  case diag::err_cuda_nonstatic_constdev:
    return dropDeviceFromShared(findExpanded(C.Place));
  case diag::err_deduction_guide_target_attr:
    return widenGuide(findWritten(C.Place));
  default:
    return {};
  }
}

std::vector<Rewrite> weft::findRewrites(ASTContext &Parsed,
                                        ArrayRef<Complaint> Complaints) {
  Rewriter Source(Parsed);
  std::vector<Rewrite> Found;
  for (const Complaint &C : Complaints)
    if (Rewrite R = Source.answer(C);
        !R.Edits.empty() &&
        llvm::all_of(R.Edits, [](const Edit &E) { return E.Place.isValid(); }))
      Found.push_back(std::move(R));
  return Found;
}
