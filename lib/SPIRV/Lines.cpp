//===- Lines.cpp - Source lines, for reports and the debugger -------------===//

#include "Reader.h"

using namespace llvm;
using namespace weft::spirv;

static DIFile *getFile(Reader &R, Id Name) {
  const Inst *String = R.getDefiner(Name, spv::OpString);
  return R.Debug->createFile(
      String ? readString(String->Operands) : R.M.getName().str(), "");
}

static const Inst *findLine(ArrayRef<Inst> Among) {
  const Inst *Found = find_if(Among, [](const Inst &I) {
    return I.Opcode == spv::OpLine && I.Operands.size() == 3;
  });
  return Found == Among.end() ? nullptr : Found;
}

void weft::spirv::beginModuleLines(Reader &R) {
  if (!findLine(R.Input.instructions()))
    return;
  R.Debug = std::make_unique<DIBuilder>(R.M);
  R.Debug->createCompileUnit(dwarf::DW_LANG_OpenCL, getFile(R, 0), "",
                             /*isOptimized=*/true, "", 0, "",
                             DICompileUnit::LineTablesOnly);
  R.M.addModuleFlag(Module::Warning, "Debug Info Version",
                    DEBUG_METADATA_VERSION);
}

void weft::spirv::beginLines(Reader &R, Function &F, const Inst &Start) {
  if (!R.Debug)
    return;
  const Inst *First = findLine(ArrayRef(&Start, R.Input.instructions().end())
                                   .take_until([](const Inst &I) {
                                     return I.Opcode == spv::OpFunctionEnd;
                                   }));
  DIFile *File = getFile(R, First ? First->Operands[0] : 0);
  unsigned Line = First ? First->Operands[1] : 0;
  F.setSubprogram(R.Debug->createFunction(
      File, F.hasName() ? F.getName().str() : R.Notes.getName(Start.Result), "",
      File, Line,
      R.Debug->createSubroutineType(R.Debug->getOrCreateTypeArray({})), Line,
      DINode::FlagZero, DISubprogram::SPFlagDefinition));
  R.SetCurrentDebugLocation(
      DILocation::get(R.getContext(), Line, 0, F.getSubprogram()));
}

static Value *readLine(Reader &R) {
  if (!R.GetInsertBlock() || !R.Debug)
    return nullptr;
  DILocalScope *Scope = R.Local.F->getSubprogram();
  if (R.Opcode == spv::OpNoLine) {
    R.SetCurrentDebugLocation(DILocation::get(R.getContext(), 0, 0, Scope));
    return nullptr;
  }
  if (DIFile *File = getFile(R, R.word(0)); File != Scope->getFile())
    Scope = R.Debug->createLexicalBlockFile(Scope, File);
  R.SetCurrentDebugLocation(
      DILocation::get(R.getContext(), R.word(1), R.word(2), Scope));
  return nullptr;
}

ArrayRef<Rule> weft::spirv::getLineRules() {
  static constexpr Rule Table[] = {
      {spv::OpLine, readLine, Place::Anywhere},
      {spv::OpNoLine, readLine, Place::Anywhere},
  };
  return Table;
}
