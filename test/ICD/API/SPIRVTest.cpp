#include "Session.h"

#include <spirv-tools/libspirv.hpp>

namespace {

/// `*p = increase(*p)`, with that function imported.
constexpr const char *CallerModule = R"(
  OpCapability Addresses
  OpCapability Kernel
  OpCapability Linkage
  OpMemoryModel Physical64 OpenCL
  OpEntryPoint Kernel %kernel "caller"
  OpDecorate %increase LinkageAttributes "increase" Import
  %void = OpTypeVoid
  %int = OpTypeInt 32 0
  %pointer = OpTypePointer CrossWorkgroup %int
  %on_int = OpTypeFunction %int %int
  %on_pointer = OpTypeFunction %void %pointer
  %increase = OpFunction %int None %on_int
  %x = OpFunctionParameter %int
  OpFunctionEnd
  %kernel = OpFunction %void None %on_pointer
  %p = OpFunctionParameter %pointer
  %start = OpLabel
  %old = OpLoad %int %p
  %new = OpFunctionCall %int %increase %old
  OpStore %p %new
  OpReturn
  OpFunctionEnd)";

/// That function, which adds specialization constant 7.
constexpr const char *LibraryModule = R"(
  OpCapability Addresses
  OpCapability Kernel
  OpCapability Linkage
  OpMemoryModel Physical64 OpenCL
  OpDecorate %increase LinkageAttributes "increase" Export
  OpDecorate %step SpecId 7
  %int = OpTypeInt 32 0
  %on_int = OpTypeFunction %int %int
  %step = OpSpecConstant %int 1
  %increase = OpFunction %int None %on_int
  %x = OpFunctionParameter %int
  %start = OpLabel
  %sum = OpIAdd %int %x %step
  OpReturnValue %sum
  OpFunctionEnd)";

class SPIRVTest : public Session {
protected:
  static std::vector<uint32_t> assemble(const char *Text) {
    std::vector<uint32_t> Words;
    EXPECT_TRUE(
        spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0).Assemble(Text, &Words));
    return Words;
  }
  Program fromIL(const std::vector<uint32_t> &Words) {
    return create(clCreateProgramWithIL, Ctx, Words.data(), 4 * Words.size());
  }
  Program linkWithCaller(cl_program Library) {
    Program Caller = fromIL(assemble(CallerModule));
    const cl_program Parts[] = {Caller, Library};
    for (cl_program Part : Parts)
      EXPECT_CL(clCompileProgram(Part, 0, nullptr, "", 0, nullptr, nullptr,
                                 nullptr, nullptr));
    return create(clLinkProgram, Ctx, 0, nullptr, "", 2, Parts, nullptr,
                  nullptr);
  }
  int resultFor(cl_program Linked, int Input) {
    Kernel K = kernelOf(Linked);
    Buffer B = makeBuffer({Input});
    setArgs(K, B.get());
    launch(Q, K, 1);
    return read(B)[0];
  }
};

TEST_F(SPIRVTest, LinksWithSource) {
  Program Library = makeProgram("int increase(int x) { return 2 * x; }");
  EXPECT_EQ(resultFor(linkWithCaller(Library), 21), 42);
}

TEST_F(SPIRVTest, EachCompilationHasTheLatestConstants) {
  Program Library = fromIL(assemble(LibraryModule));
  EXPECT_EQ(resultFor(linkWithCaller(Library), 10), 11);
  for (int Step : {-5, 30}) {
    ASSERT_CL(clSetProgramSpecializationConstant(Library, 7, 4, &Step));
    EXPECT_EQ(resultFor(linkWithCaller(Library), 10), 10 + Step);
  }
}

TEST_F(SPIRVTest, WrongConstantsAreRefused) {
  Program Library = fromIL(assemble(LibraryModule));
  cl_long Value = 0;
  EXPECT_EQ(clSetProgramSpecializationConstant(Library, 8, 4, &Value),
            CL_INVALID_SPEC_ID);
  EXPECT_EQ(clSetProgramSpecializationConstant(Library, 7, 8, &Value),
            CL_INVALID_VALUE);
  EXPECT_EQ(
      clSetProgramSpecializationConstant(makeProgram(AddSource), 7, 4, &Value),
      CL_INVALID_PROGRAM);
}

TEST_F(SPIRVTest, BinaryKeepsTheConstants) {
  Program Library = fromIL(assemble(LibraryModule));
  int Step = 9;
  ASSERT_CL(clSetProgramSpecializationConstant(Library, 7, 4, &Step));
  Program Linked = linkWithCaller(Library);
  size_t Size =
      query<size_t>(clGetProgramInfo, Linked, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> Bytes(Size);
  const unsigned char *Data = Bytes.data();
  ASSERT_CL(clGetProgramInfo(Linked, CL_PROGRAM_BINARIES, sizeof(Data), &Data,
                             nullptr));
  Program Loaded =
      create(clCreateProgramWithBinary, Ctx, 1, &Device, &Size, &Data, nullptr);
  ASSERT_CL(build(Loaded));
  EXPECT_EQ(resultFor(Loaded, 1), 10);
}

TEST_F(SPIRVTest, ProgramKeepsItsModule) {
  std::vector<uint32_t> Words = assemble(LibraryModule), Kept(Words.size());
  ASSERT_CL(clGetProgramInfo(fromIL(Words), CL_PROGRAM_IL, 4 * Kept.size(),
                             Kept.data(), nullptr));
  EXPECT_EQ(Kept, Words);
}

TEST_F(SPIRVTest, LogSaysWhatIsWrong) {
  EXPECT_EQ(errorOf(clCreateProgramWithIL, Ctx, AddSource, 40),
            CL_INVALID_VALUE);
  std::vector<uint32_t> Words = assemble(CallerModule);
  Program Unlinked = fromIL(Words);
  EXPECT_EQ(build(Unlinked), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(logOf(Unlinked).find("undefined function 'increase'"),
            std::string::npos);
  Words.resize(Words.size() - 3);
  Program Short = fromIL(Words);
  EXPECT_EQ(build(Short), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(logOf(Short).find("OpStore"), std::string::npos);
}

} // namespace
