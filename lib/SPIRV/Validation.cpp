//===- Validation.cpp - Khronos's validator -------------------------------===//
//
// Debian's SPIRV-Tools is older than the compilers that write SPIR-V, and
// rejects some of what they all do. So it gets a copy of the module without
// those forms, which the reader has checked.
//
//===----------------------------------------------------------------------===//

#include "Validation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;
using namespace weft::spirv;

/// The validator's time grows with the square of the blocks and the calls.
static constexpr size_t MaxValidatedInstructions = 1 << 14;

/// The validator cannot even parse most of what DPC++ writes with these.
static bool declaresIntelExtension(const Inst &I) {
  return I.Opcode == spv::OpExtension &&
         StringRef(readString(I.Operands)).starts_with("SPV_INTEL_");
}

namespace {
class PlainCopy {
public:
  explicit PlainCopy(Words Header) : Result(Header) {}
  void add(const Inst &I);

  std::vector<uint32_t> Result;

private:
  void append(spv::Op Opcode, Words Rest) {
    Result.push_back((Rest.size() + 1) << spv::WordCountShift | Opcode);
    append_range(Result, Rest);
  }

  DenseSet<uint64_t> WordTypes, IgnoredSets;
};
} // namespace

void PlainCopy::add(const Inst &I) {
  switch (I.Opcode) {
  case spv::OpEntryPoint:
    // Its list of variables lacks those that only a constant names. A module
    // may be without entry points if it has the capability Linkage.
  case spv::OpExecutionMode:
  case spv::OpExecutionModeId:
    return;
  case spv::OpTypeInt:
    if (I.Operands[0] == 32)
      WordTypes.insert(I.Result);
    break;
  case spv::OpConstantNull:
    // As the index of a struct's member.
    if (WordTypes.contains(I.Type) && I.Operands.empty())
      return append(spv::OpConstant, {I.Type, I.Result, 0});
    break;
  case spv::OpAll:
  case spv::OpAny:
    // Of integers.
    return append(spv::OpUndef, {I.Type, I.Result});
  case spv::OpExtInstImport:
    // Debug information.
    if (readString(I.Operands) == "OpenCL.std")
      break;
    IgnoredSets.insert(I.Result);
    return;
  case spv::OpExtInst:
    if (IgnoredSets.contains(I.Operands[0]))
      return;
    // Its format may point to an array.
    if (I.Operands[1] == OpenCLLIB::Printf)
      return append(spv::OpUndef, {I.Type, I.Result});
    break;
  default:
    break;
  }
  append_range(Result, I.All);
}

Error weft::spirv::validate(const Binary &Module) {
  if (Module.instructions().size() > MaxValidatedInstructions ||
      any_of(Module.instructions(), declaresIntelExtension))
    return Error::success();
  PlainCopy Copy(Module.getHeader());
  if (any_of(Module.instructions(),
             [](const Inst &I) { return I.Opcode == spv::OpEntryPoint; })) {
    const uint32_t Linkage[] = {2 << spv::WordCountShift | spv::OpCapability,
                                spv::CapabilityLinkage};
    append_range(Copy.Result, Linkage);
  }
  for (const Inst &I : Module.instructions())
    Copy.add(I);

  std::string Complaint;
  spvtools::SpirvTools Tools(SPV_ENV_UNIVERSAL_1_6);
  Tools.SetMessageConsumer([&](spv_message_level_t Level, const char *,
                               const spv_position_t &, const char *Message) {
    if (Level <= SPV_MSG_ERROR && Complaint.empty())
      Complaint = StringRef(Message).rtrim();
  });
  spvtools::ValidatorOptions Options;
  Options.SetFriendlyNames(false);
  if (Tools.Validate(Copy.Result.data(), Copy.Result.size(), Options))
    return Error::success();
  return createStringError("invalid SPIR-V: " + Complaint);
}
