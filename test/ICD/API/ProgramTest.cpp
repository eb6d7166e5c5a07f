#include "Session.h"

#include <cstring>

namespace {
class ProgramTest : public Session {
protected:
  using Bytes = std::vector<unsigned char>;

  static Bytes binaryOf(cl_program P) {
    Bytes Binary(query<size_t>(clGetProgramInfo, P, CL_PROGRAM_BINARY_SIZES));
    unsigned char *To = Binary.data();
    EXPECT_CL(
        clGetProgramInfo(P, CL_PROGRAM_BINARIES, sizeof(To), &To, nullptr));
    return Binary;
  }
  Program load(const Bytes &Binary, cl_int Expected = CL_SUCCESS) {
    const unsigned char *From = Binary.data();
    size_t Size = Binary.size();
    cl_int Status = 1, Error = 1;
    Program P = clCreateProgramWithBinary(Ctx, 1, &Device, &Size, &From,
                                          &Status, &Error);
    EXPECT_EQ(Status, Expected);
    EXPECT_EQ(Error, Expected);
    return P;
  }
  Program compile(const char *Source) {
    Program P = makeProgram(Source);
    EXPECT_CL(clCompileProgram(P, 0, nullptr, "", 0, nullptr, nullptr, nullptr,
                               nullptr));
    return P;
  }
  Program link(std::vector<cl_program> Inputs, const char *Options = "",
               cl_int Expected = CL_SUCCESS) {
    cl_int Error = 1;
    Program P = clLinkProgram(Ctx, 0, nullptr, Options, Inputs.size(),
                              Inputs.data(), nullptr, nullptr, &Error);
    EXPECT_EQ(Error, Expected);
    return P;
  }
  /// What the program's one kernel leaves in its one argument.
  int resultOf(cl_program P) {
    Buffer B = makeBuffer({0});
    Kernel K = kernelOf(P);
    setArgs(K, B);
    EXPECT_CL(clEnqueueTask(Q, K, 0, nullptr, nullptr));
    return read(B)[0];
  }
  cl_uint buildInfo(cl_program P, cl_program_build_info Name) {
    return query<cl_uint>(clGetProgramBuildInfo, P, Device, Name);
  }
};
} // namespace

static constexpr const char *StoreN =
    "kernel void k(global int *p) { *p = N; }";

TEST_F(ProgramTest, FailedBuildHasALogAndCanBeRetried) {
  Program P = makeProgram(StoreN);
  EXPECT_EQ(build(P), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(cl_int(buildInfo(P, CL_PROGRAM_BUILD_STATUS)), CL_BUILD_ERROR);
  EXPECT_NE(logOf(P).find("undeclared identifier 'N'"), std::string::npos);
  EXPECT_EQ(errorOf(clCreateKernel, P, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(build(P, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
  ASSERT_CL(build(P, "-D N=3"));
  EXPECT_EQ(logOf(P), "");
  EXPECT_EQ(errorOf(clCreateKernel, P, "other"), CL_INVALID_KERNEL_NAME);
  EXPECT_EQ(resultOf(P), 3);
}

TEST_F(ProgramTest, LengthMayCountTheTerminator) {
  const char *Pieces[] = {"#define N 8\n", StoreN};
  const size_t Lengths[] = {std::strlen(Pieces[0]) + 1, 0};
  Program P = create(clCreateProgramWithSource, Ctx, 2, Pieces, Lengths);
  ASSERT_CL(build(P));
  EXPECT_EQ(logOf(P), "");
  EXPECT_EQ(resultOf(P), 8);
}

TEST_F(ProgramTest, RebuildWaitsForKernelsButNotForLaunches) {
  Program P = makeProgram(StoreN);
  ASSERT_CL(build(P, "-DN=1"));
  Buffer B = makeBuffer({0});
  Event Gate = makeUserEvent();
  Kernel K = kernelOf(P);
  setArgs(K, B);
  launch(Q, K, 1, Gate);
  EXPECT_EQ(build(P, "-DN=2"), CL_INVALID_OPERATION);
  K.reset();
  ASSERT_CL(build(P, "-DN=2"));
  ASSERT_CL(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(read(B), Ints{1});
  EXPECT_EQ(resultOf(P), 2);
}

TEST_F(ProgramTest, BinaryReloadsUnlessDamaged) {
  Program P = makeProgram(StoreN);
  EXPECT_TRUE(binaryOf(P).empty());
  ASSERT_CL(build(P, "-DN=5"));
  Bytes Binary = binaryOf(P);
  Program Reloaded = load(Binary);
  ASSERT_CL(build(Reloaded));
  EXPECT_EQ(resultOf(Reloaded), 5);

  EXPECT_FALSE(load({Binary.begin(), Binary.end() - 1}, CL_INVALID_BINARY));
  Binary[Binary.size() / 2] ^= 1;
  EXPECT_FALSE(load(Binary, CL_INVALID_BINARY));
}

TEST_F(ProgramTest, ObjectsHeadersAndLibrariesLink) {
  Program Header = makeProgram("int twice(int);");
  Program Main =
      makeProgram("#include \"lib/twice.h\"\n"
                  "kernel void k(global int *p) { *p = twice(21); }");
  cl_program Headers = Header;
  const char *Name = "lib/twice.h";
  ASSERT_CL(clCompileProgram(Main, 0, nullptr, "", 1, &Headers, &Name, nullptr,
                             nullptr));
  Program Unresolved = link({Main}, "", CL_LINK_PROGRAM_FAILURE);
  EXPECT_NE(logOf(Unresolved).find("twice"), std::string::npos);

  Program Library = load(binaryOf(link(
      {compile("int twice(int x) { return 2 * x; }")}, "-create-library")));
  EXPECT_EQ(buildInfo(Library, CL_PROGRAM_BINARY_TYPE),
            cl_uint(CL_PROGRAM_BINARY_TYPE_LIBRARY));
  Program Linked = link({Main, Library});
  EXPECT_EQ(resultOf(Linked), 42);
  EXPECT_FALSE(link({Main, Header}, "", CL_INVALID_OPERATION));
  EXPECT_EQ(build(Linked), CL_INVALID_OPERATION);
}

TEST_F(ProgramTest, VariablesLastAsLongAsTheBuild) {
  Program P = makeProgram("global int count = 10;"
                          "kernel void k(global int *p) { *p = ++count; }");
  ASSERT_CL(build(P, "-cl-std=CL3.0"));
  EXPECT_EQ(resultOf(P), 11);
  EXPECT_EQ(resultOf(P), 12);
  ASSERT_CL(build(P, "-cl-std=CL3.0"));
  EXPECT_EQ(resultOf(P), 11);
}

TEST_F(ProgramTest, CallbackMayUseTheProgram) {
  Program P = makeProgram(AddSource);
  std::string Names;
  auto Notify = [](cl_program Built, void *To) {
    *static_cast<std::string *>(To) =
        queryText(clGetProgramInfo, Built, CL_PROGRAM_KERNEL_NAMES);
  };
  ASSERT_CL(clBuildProgram(P, 0, nullptr, nullptr, Notify, &Names));
  EXPECT_EQ(Names, "add");
}
