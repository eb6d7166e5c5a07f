// Tests libweft-compiler.so through its C interface.

#include "weft/compiler.h"
#include "weft/weft.h"
#include <cstring>
#include <fstream>
#include <gtest/gtest.h>
#include <set>
#include <thread>

namespace {

using Program = std::shared_ptr<weft_program>;

Program own(weft_program *P) { return {P, weft_program_release}; }

Program build(std::string_view Text, const char *Options = nullptr) {
  weft_source Source = {nullptr, Text.data(), Text.size()};
  return own(weft_program_build(&Source, Options, 0));
}

Program compile(std::string_view Text, std::vector<weft_source> Headers = {}) {
  weft_source Source = {nullptr, Text.data(), Text.size()};
  return own(
      weft_program_compile(&Source, Headers.data(), Headers.size(), "", 0));
}

Program link(std::vector<const weft_program *> Inputs, const char *Options) {
  return own(weft_program_link(Inputs.data(), Inputs.size(), Options, 0));
}

std::string getBinary(const Program &P) {
  size_t Size;
  const void *Bytes = weft_program_binary(P.get(), &Size);
  return {static_cast<const char *>(Bytes), Size};
}

Program load(const std::string &Binary) {
  return own(weft_program_load_binary(Binary.data(), Binary.size(), 0));
}

/// Runs one group of a kernel whose only parameter is `global int *`.
int run(const Program &P, const char *Name = "k", uint64_t Items = 1) {
  int Result = -1;
  weft_arg Arg = weft_pointer_arg(&Result);
  weft_launch Launch = {weft_program_find_kernel(P.get(), Name), &Arg, 1,
                        weft_range_1d(Items, Items)};
  EXPECT_STREQ(weft_program_log(P.get()), "");
  weft_queue *Queue;
  EXPECT_EQ(weft_queue_create(weft_cpu_device(), 0, &Queue), WEFT_SUCCESS);
  EXPECT_EQ(weft_enqueue_launch(Queue, &Launch, nullptr, nullptr), WEFT_SUCCESS)
      << weft_last_error();
  EXPECT_EQ(weft_queue_finish(Queue), WEFT_SUCCESS);
  weft_queue_release(Queue);
  return Result;
}

void expectFailure(const Program &P, weft_program_status Status,
                   std::string_view Cause) {
  std::string_view Log = weft_program_log(P.get());
  EXPECT_EQ(weft_program_get_status(P.get()), Status) << Log;
  EXPECT_EQ(weft_program_get_kind(P.get()), WEFT_PROGRAM_NONE);
  EXPECT_EQ(weft_program_kernel_count(P.get()), 0u);
  EXPECT_NE(Log.find(Cause), Log.npos) << Log;
}

constexpr std::string_view LocalSize = R"(
  kernel void k(global int *out) {
    if (get_local_id(0) == 0)
      *out = get_local_size(0);
  })";

TEST(Options, DoubleQuotesJoinWords) {
  EXPECT_EQ(run(build("kernel void k(global int *out) { *out = F(SUM); }",
                      "-D F(x)=2*(x)\n-DSUM=\"20 + 1\" -cl-mad-enable")),
            42);
}

TEST(Options, CharacterConstantsAndEscapesStayWhole) {
  const std::pair<const char *, int> Cases[] = {
      {"-D V='7'", '7'},
      {"-DV=' ' -DW=' '", ' '},
      {R"(-DV='"' -DW=1)", '"'},
      {R"(-DV='\n')", '\n'},
      {R"(-DV='\'')", '\''},
      {R"(-DV='\\')", '\\'},
      {R"(-DV='\x41'+' ')", 'a'},
      {R"(-DV="'a' + 1")", 'b'},
      {R"(-DV=\'x\')", 'x'},
      {R"(-DV=\"a\tb\"[1])", '\t'},
      {R"(-DV=1\ +\ 2)", 3},
      {"-D 'V=1 + 2' '-DW=3 + 4'", 3},
      {"-D V='1 + 2' -DW='3'", 3},
      {"-DV='(3*4)'", 12},
      {"-DV='ab' -w", 'a' * 256 + 'b'},
      {"-I it's -DV=5 -I dogs' -I 'tis", 5}};
  for (auto [Options, Value] : Cases)
    EXPECT_EQ(run(build("kernel void k(global int *p) { *p = V; }", Options)),
              Value)
        << Options;
  expectFailure(build("", "-I \"a -DV=1"), WEFT_PROGRAM_INVALID_OPTIONS,
                "not closed");
}

TEST(Options, BadOnesAreNamed) {
  for (const char *Bad : {"-cl-std=CL9.9", "-load", "-D", "-create-library"})
    expectFailure(build("", Bad), WEFT_PROGRAM_INVALID_OPTIONS, Bad);
  expectFailure(build("", "-weft-mapping=odd"), WEFT_PROGRAM_INVALID_OPTIONS,
                "odd");
}

TEST(Language, InlineFunctionsNeedNoOtherDefinition) {
  for (const char *Options : {"", "-cl-opt-disable"})
    EXPECT_EQ(run(build("inline int f(int x) { return x + 1; }"
                        "kernel void k(global int *out) { *out = f(1); }",
                        Options)),
              2);
}

TEST(Language, MacrosDescribeTheDevice) {
  EXPECT_EQ(run(build(R"(
    #if !defined __IMAGE_SUPPORT__ || defined __SPIR__ || !defined cl_khr_fp64
    #error
    #endif
    kernel void k(global int *out) {
      *out = 1000 * __OPENCL_VERSION__ + __OPENCL_C_VERSION__;
    })")),
            300120);
}

TEST(Language, OnlyTheCPUClaimsProgramScopeVariables) {
  std::string_view Text = "#ifdef __opencl_c_program_scope_global_variables\n"
                          "#error claimed\n#endif\n";
  weft_source Source = {nullptr, Text.data(), Text.size()};
  const char *Options = "-cl-std=CL3.0";
  expectFailure(build(Text, Options), WEFT_PROGRAM_FAILED, "claimed");
  for (const Program &ForGPU :
       {own(weft_program_build(&Source, Options, 90)),
        own(weft_program_compile(&Source, nullptr, 0, Options, 90))})
    EXPECT_EQ(weft_program_get_status(ForGPU.get()), WEFT_PROGRAM_OK);
}

TEST(Language, NaNIsAConstant) {
  EXPECT_EQ(run(build("constant float t[] = {NAN};"
                      "kernel void k(global int *out) { *out = isnan(*t); }")),
            1);
}

TEST(Language, OnlyAnAbsentExtensionIsWarnedOf) {
  std::string Pragmas;
  std::istringstream Names(WEFT_OPENCL_C_EXTENSIONS);
  for (std::string Name; Names >> Name;)
    Pragmas += "#pragma OPENCL EXTENSION " + Name + " : enable\n";
  EXPECT_EQ(run(build(Pragmas + std::string(LocalSize), "-Werror")), 1);

  Program P = build("#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable");
  EXPECT_TRUE(std::strstr(weft_program_log(P.get()), "cl_khr_mipmap_image"));
}

TEST(Language, WerrorRefusesWhatIsOtherwiseTolerated) {
  for (const char *Fault :
       {"#pragma OPENCL EXTENSION made_up : enable\n",
        "global int *f(global float *p) { return p; }",
        "int f(global float *p) { return p; }", "f() { return 0; }"}) {
    std::string Text = Fault + std::string(LocalSize);
    EXPECT_EQ(weft_program_get_status(build(Text).get()), WEFT_PROGRAM_OK)
        << Fault;
    expectFailure(build(Text, "-Werror"), WEFT_PROGRAM_FAILED, "error: ");
  }
}

TEST(Link, ObjectsLibrariesAndHeaders) {
  Program Callee = compile(
      "#include \"deep/n.h\"\nint f(void) { return N; }",
      {{"deep/n.h", "#define N 5", 11}, {"deep/n.h", "#define N 6", 11}});
  Program Caller =
      compile("int f(void); kernel void k(global int *out) { *out = f(); }");
  Program Library = load(getBinary(link({Callee.get()}, "-create-library")));
  EXPECT_EQ(weft_program_get_kind(Library.get()), WEFT_PROGRAM_LIBRARY);
  EXPECT_EQ(run(link({Caller.get(), Library.get()}, "")), 5);

  expectFailure(link({Caller.get()}, ""), WEFT_PROGRAM_FAILED, "'f'");
  expectFailure(link({Caller.get(), Callee.get(), Library.get()}, ""),
                WEFT_PROGRAM_FAILED, "multiply defined");
}

TEST(Binary, KeepsItsOptions) {
  Program Loaded = load(getBinary(build(LocalSize, "-weft-width=4")));
  Program Rebuilt = own(weft_program_rebuild(Loaded.get(), nullptr, 0));
  EXPECT_EQ(weft_program_kernel(Rebuilt.get(), 0)->sub_group_size, 4u);
  EXPECT_EQ(run(Rebuilt, "k", 7), 7);
}

TEST(Binary, AnyDamageIsRefused) {
  std::string Good = getBinary(build(LocalSize));
  for (size_t I = 0; I < Good.size(); I++) {
    std::string Flipped = Good;
    Flipped[I] ^= 1;
    for (const std::string &Bad : {Flipped, Good.substr(0, I)})
      expectFailure(load(Bad), WEFT_PROGRAM_INVALID_BINARY, "invalid program");
  }
}

// Users keep binaries, so this file must load in every later release.
TEST(Binary, OfVersionOneLoads) {
  std::stringstream Bytes;
  Bytes << std::ifstream(INPUTS "/local_size.v1.bin").rdbuf();
  EXPECT_EQ(run(load(Bytes.str()), "k", 9), 9);
}

TEST(Variables, AreSharedByKernelsAndFormsButNotByPrograms) {
  constexpr std::string_view Text = R"(
    global int count = 10;
    global int *global counter = &count;
    constant int table[2] = {1, 2};
    constant int *global chosen;
    kernel void k(global int *out) { atomic_inc(counter); chosen = table + 1; }
    kernel void get(global int *out) { *out = count + 100 * (chosen - table); })";
  Program First = build(Text, "-cl-std=CL3.0");
  Program Second = build(Text, "-cl-std=CL3.0");
  run(First, "k", 3);
  run(First, "k", 4);
  run(Second, "k", 1);
  EXPECT_EQ(run(First, "get"), 117);
  EXPECT_EQ(run(Second, "get"), 111);
  EXPECT_GE(weft_program_variable_bytes(First.get()), 12u);
}

const weft_kernel *specialize(const Program &P, uint64_t Groups,
                              uint64_t Local) {
  const weft_kernel *Kernel = weft_program_kernel(P.get(), 0);
  weft_range Range = weft_range_1d(Groups * Local, Local);
  weft_geometry Geometry;
  weft_get_geometry(weft_cpu_device(), Kernel, &Range, &Geometry);
  weft_code_request Request = {&Geometry, nullptr, Geometry.facts};
  return Kernel->specialize(Kernel, &Request, nullptr, 0);
}

TEST(Variants, AreCappedButABusySizeGetsItsOwn) {
  Program P = build(LocalSize);
  std::set<const weft_kernel *> Forms;
  for (int Local = 1; Local <= 200; Local++)
    Forms.insert(specialize(P, 200000 / Local, Local));
  for (int Local = 1; Local <= 1000; Local++)
    EXPECT_EQ(run(P, "k", Local), Local);
  EXPECT_EQ(Forms.size(), 13u);
  EXPECT_FALSE(Forms.contains(specialize(P, 1 << 20, 512)));
}

TEST(Variants, AreSharedByTinyLaunches) {
  Program P = build(LocalSize);
  std::set<const weft_kernel *> Forms;
  for (int Local = 1; Local <= 1000; Local++)
    Forms.insert(specialize(P, 1, Local));
  EXPECT_EQ(Forms.size(), 3u);
}

TEST(Threads, BuildAndLaunchAtOnce) {
  Program Shared = build(LocalSize);
  std::vector<std::jthread> Threads;
  for (int I = 1; I <= 6; I++)
    Threads.emplace_back([&, I] {
      EXPECT_EQ(run(Shared, "k", I % 2 + 1), I % 2 + 1);
      EXPECT_EQ(run(build("kernel void k(global int *out) { *out = " +
                          std::to_string(I) + "; }")),
                I);
    });
}

} // namespace
