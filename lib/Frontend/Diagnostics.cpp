//===- Diagnostics.cpp - The build log ------------------------------------===//

#include "weft/Frontend/Diagnostics.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/LLVMContext.h"

using namespace llvm;
using namespace weft;

char LoggedError::ID;

void LoggedError::log(raw_ostream &OS) const { OS << "compilation failed"; }

std::error_code LoggedError::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

namespace {

class LogWriter : public DiagnosticHandler {
public:
  LogWriter(raw_ostream &Log, RemarkHandler OnRemark)
      : Log(Log), OnRemark(std::move(OnRemark)) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    // This includes LLVM's warnings of loop pragmas that it did not follow.
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info)) {
      if (wants(Remark->getPassName()))
        OnRemark(*Remark);
    } else if (Info.getSeverity() <= DS_Warning) {
      write(Info);
    }
    return true;
  }

  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return wants(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return wants(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return wants(Pass);
  }
  bool isAnyRemarkEnabled() const override { return bool(OnRemark); }

private:
  bool wants(StringRef Pass) const { return OnRemark && Pass == "weft"; }

  void write(const DiagnosticInfo &Info) {
    const auto *Located = dyn_cast<DiagnosticInfoUnsupported>(&Info);
    bool HasLine = Located && Located->isLocationAvailable();
    if (HasLine) {
      // A whole function has a line, but a column of 0.
      std::string Where = Located->getLocationStr();
      StringRef Trimmed = Where;
      Trimmed.consume_back(":0");
      Log << Trimmed << ": ";
    }
    Log << LLVMContext::getDiagnosticMessagePrefix(Info.getSeverity()) << ": ";
    if (Located) {
      if (!HasLine)
        Log << "in '" << Located->getFunction().getName() << "': ";
      Log << Located->getMessage();
    } else {
      DiagnosticPrinterRawOStream Printer(Log);
      Info.print(Printer);
    }
    Log << '\n';
  }

  raw_ostream &Log;
  RemarkHandler OnRemark;
};

} // namespace

void weft::logDiagnostics(LLVMContext &Context, raw_ostream &Log,
                          RemarkHandler OnRemark) {
  Context.setDiagnosticHandler(
      std::make_unique<LogWriter>(Log, std::move(OnRemark)));
}

Error weft::checkDiagnostics(const LLVMContext &Context) {
  if (Context.getDiagHandlerPtr()->HasErrors)
    return make_error<LoggedError>();
  return Error::success();
}

void weft::logError(Error Err, raw_ostream &Log) {
  handleAllErrors(
      std::move(Err), [](const LoggedError &) {},
      [&](const ErrorInfoBase &Info) {
        Log << "error: " << Info.message() << '\n';
      });
}
