//===- Preamble.cpp - What a module needs, and what it offers -------------===//

#include "Reader.h"

using namespace llvm;
using namespace weft::spirv;

/// Of SPV_INTEL_global_variable_decorations, which is newer than the headers.
static constexpr uint32_t CapabilityGlobalVariableDecorationsINTEL = 6146;
static constexpr uint32_t CapabilityCacheControlsINTEL = 6441;

static constexpr uint32_t Capabilities[] = {
    spv::CapabilityAddresses, spv::CapabilityBitInstructions,
    spv::CapabilityFloat16, spv::CapabilityFloat16Buffer,
    spv::CapabilityFloat64, spv::CapabilityGenericPointer, spv::CapabilityInt8,
    spv::CapabilityInt16, spv::CapabilityInt64, spv::CapabilityKernel,
    spv::CapabilityLinkage, spv::CapabilityVector16,
    spv::CapabilityArbitraryPrecisionIntegersINTEL,
    spv::CapabilityUSMStorageClassesINTEL,
    // Atomics.
    spv::CapabilityInt64Atomics, spv::CapabilityAtomicFloat32AddEXT,
    spv::CapabilityAtomicFloat32MinMaxEXT, spv::CapabilityAtomicFloat64AddEXT,
    spv::CapabilityAtomicFloat64MinMaxEXT,
    // Groups.
    spv::CapabilityGroups, spv::CapabilityGroupNonUniform,
    spv::CapabilityGroupNonUniformArithmetic,
    spv::CapabilityGroupNonUniformBallot,
    spv::CapabilityGroupNonUniformClustered,
    spv::CapabilityGroupNonUniformRotateKHR,
    spv::CapabilityGroupNonUniformShuffle,
    spv::CapabilityGroupNonUniformShuffleRelative,
    spv::CapabilityGroupNonUniformVote,
    spv::CapabilityGroupUniformArithmeticKHR, spv::CapabilitySubgroupDispatch,
    spv::CapabilitySubgroupBufferBlockIOINTEL,
    spv::CapabilitySubgroupShuffleINTEL,
    // Images.
    spv::CapabilityImage1D, spv::CapabilityImageBasic,
    spv::CapabilityImageBuffer, spv::CapabilityImageReadWrite,
    spv::CapabilityLiteralSampler, spv::CapabilitySampled1D,
    spv::CapabilitySampledBuffer,
    // Hints, and requests for what Weft does anyway.
    spv::CapabilityDenormPreserve, spv::CapabilityExpectAssumeKHR,
    spv::CapabilityFPFastMathModeINTEL, spv::CapabilityKernelAttributesINTEL,
    spv::CapabilityMemoryAccessAliasingINTEL, spv::CapabilityOptNoneINTEL,
    spv::CapabilityRoundingModeRTE, spv::CapabilitySignedZeroInfNanPreserve,
    spv::CapabilityUnstructuredLoopControlsINTEL, CapabilityCacheControlsINTEL,
    CapabilityGlobalVariableDecorationsINTEL};

static Value *readCapability(Reader &R) {
  if (R.word(0) == spv::CapabilityShader || R.word(0) == spv::CapabilityMatrix)
    return R.fail("this is a shader, and Weft runs only SPIR-V for OpenCL");
  R.require(is_contained(Capabilities, R.word(0)),
            "the capability " + Twine(R.word(0)) + " is not supported");
  return nullptr;
}

static Value *readMemoryModel(Reader &R) {
  R.require(R.word(0) == spv::AddressingModelPhysical64 &&
                R.word(1) == spv::MemoryModelOpenCL,
            "only Physical64 with OpenCL is supported; compile for spirv64");
  R.HasMemoryModel = true;
  return nullptr;
}

static Value *readEntryPoint(Reader &R) {
  R.require(R.word(0) == spv::ExecutionModelKernel, "it is not a kernel");
  // Kernels share functions, so one ContractionOff holds for all. A library
  // does not know its kernels.
  if (R.EntryPoints.empty() && R.ExecutionModes.empty())
    R.MayContract = true;
  R.EntryPoints.push_back(R.Current);
  return nullptr;
}

static Value *readExecutionMode(Reader &R) {
  if (R.word(1) == spv::ExecutionModeContractionOff)
    R.MayContract = false;
  R.ExecutionModes[R.word(0)].push_back(R.Current);
  return nullptr;
}

ArrayRef<Rule> weft::spirv::getPreambleRules() {
  static constexpr Rule Table[] = {
      {spv::OpCapability, readCapability, Place::Module},
      {spv::OpEntryPoint, readEntryPoint, Place::Module},
      {spv::OpExecutionMode, readExecutionMode, Place::Module},
      {spv::OpExecutionModeId, readExecutionMode, Place::Module},
      {spv::OpMemoryModel, readMemoryModel, Place::Module},
      // All that an extension adds needs a capability, or changes no result.
      {spv::OpExtension, ignore, Place::Module},
      // Annotations has what matters of these.
      {spv::OpDecorate, ignore, Place::Module},
      {spv::OpDecorateId, ignore, Place::Module},
      {spv::OpDecorateString, ignore, Place::Module},
      {spv::OpDecorationGroup, ignore, Place::Module},
      {spv::OpGroupDecorate, ignore, Place::Module},
      {spv::OpGroupMemberDecorate, ignore, Place::Module},
      {spv::OpMemberDecorate, ignore, Place::Module},
      {spv::OpMemberDecorateString, ignore, Place::Module},
      {spv::OpMemberName, ignore, Place::Module},
      {spv::OpName, ignore, Place::Module},
      // Remarks.
      {spv::OpModuleProcessed, ignore, Place::Module},
      {spv::OpNop, ignore, Place::Anywhere},
      {spv::OpSource, ignore, Place::Module},
      {spv::OpSourceContinued, ignore, Place::Module},
      {spv::OpSourceExtension, ignore, Place::Module},
      {spv::OpString, ignore, Place::Module},
  };
  return Table;
}
