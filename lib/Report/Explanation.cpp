//===- Explanation.cpp - Remarks as data, and as JSON ---------------------===//

#include "weft/Report/Explanation.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;
using namespace weft;

constexpr unsigned FormatVersion = 1;

SourcePlace::SourcePlace(const DiagnosticLocation &Location) {
  if (!Location.isValid())
    return;
  File = Location.getRelativePath();
  Line = Location.getLine();
  Column = Location.getColumn();
}

/// JSON must be UTF-8, and a file's name need not be.
static std::string toUTF8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static json::Object getFacts(const DiagnosticInfoOptimizationBase &Remark) {
  json::Object Facts;
  for (const auto &Arg : Remark.getArgs()) {
    if (Arg.Key == "String")
      continue;
    json::Value &Fact = Facts[StringRef(Arg.Key).lower()];
    if (int64_t Number; !StringRef(Arg.Val).getAsInteger(10, Number))
      Fact = Number;
    else
      Fact = toUTF8(Arg.Val);
  }
  return Facts;
}

void Explanation::add(const DiagnosticInfoOptimizationBase &Remark) {
  Finding New{SourcePlace(Remark.getLocation()), Remark.getRemarkName().str(),
              Remark.getMsg(), getFacts(Remark)};
  if (!New.Place.Line)
    New.Place = Place;
  auto Here =
      std::ranges::equal_range(Findings, New.Place, {}, &Finding::Place);
  auto Same = std::ranges::find(Here, New.Message, &Finding::Message);
  if (Same != Here.end())
    ++Same->Count;
  else
    Findings.insert(Here.end(), std::move(New));
}

static void addPlace(json::Object &Object, const SourcePlace &Place) {
  if (!Place.Line)
    return;
  Object["file"] = toUTF8(Place.File);
  Object["line"] = Place.Line;
  if (Place.Column)
    Object["column"] = Place.Column;
}

static json::Value describe(const Finding &F, bool ForGPU) {
  json::Object Object = F.Facts;
  Object["remark"] = StringRef(F.Kind).lower();
  Object["message"] = toUTF8(F.Message);
  Object["count"] = F.Count;
  addPlace(Object, F.Place);
  if (StringRef Advice = getAdvice(F, ForGPU); !Advice.empty())
    Object["advice"] = Advice;
  return Object;
}

static json::Value describe(const Explanation &E) {
  json::Array Findings;
  for (const Finding &F : E.Findings)
    Findings.push_back(describe(F, E.ForGPU));
  json::Object Object{{"name", toUTF8(E.Kernel)},
                      {"target", toUTF8(E.Target)},
                      {"local_bytes", E.LocalBytes},
                      {"findings", std::move(Findings)}};
  if (E.ForGPU)
    Object["registers"] = E.Registers;
  addPlace(Object, E.Place);
  return Object;
}

json::Value weft::toJSON(ArrayRef<Explanation> Kernels) {
  json::Array List;
  for (const Explanation &E : Kernels)
    List.push_back(describe(E));
  return json::Object{{"version", FormatVersion}, {"kernels", std::move(List)}};
}
