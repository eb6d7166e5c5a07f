//===- ReadIR.cpp - IR that another front end has made --------------------===//

#include "weft/Frontend/Frontend.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace weft;

Error weft::verifyIR(const Module &M, StringRef Complaint) {
  std::string Faults;
  raw_string_ostream OS(Faults);
  if (verifyModule(M, &OS))
    return createStringError(Complaint + ": " + StringRef(Faults).rtrim());
  return Error::success();
}

Expected<std::unique_ptr<Module>> weft::readIR(MemoryBufferRef Buffer,
                                               LLVMContext &Context) {
  // The parser of text needs a terminator.
  std::unique_ptr<MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(
      Buffer.getBuffer(), Buffer.getBufferIdentifier());
  SMDiagnostic Fault;
  std::unique_ptr<Module> M = parseIR(*Copy, Fault, Context);
  if (!M) {
    std::string Where = Fault.getFilename().str();
    if (Fault.getLineNo() > 0)
      Where += ":" + std::to_string(Fault.getLineNo());
    return createStringError(Where + ": " + Fault.getMessage());
  }
  if (Error Err = verifyIR(*M, "the IR is invalid"))
    return Err;
  return M;
}
