// Runs kernels through the JIT, and compares each launch's output with its CRC.
//
//   run-semantics [--ir=FLAGS|--spirv=FLAGS] [BUILD-OPTION...] FILE.cl...
//
// KernelFile.h describes the files. With --ir or --spirv, stock Clang compiles
// each with those flags, and Weft starts from its output.

#include "KernelFile.h"
#include "weft/compiler.h"

#include <cstdio>
#include <iostream>
#include <zlib.h>

using std::string;

static string readOutput(const string &Command) {
  string Output;
  if (FILE *Pipe = popen(Command.c_str(), "r")) {
    for (int Byte; (Byte = std::getc(Pipe)) != EOF;)
      Output += char(Byte);
    pclose(Pipe);
  }
  return Output;
}

/// Says what is wrong with the launch, if anything.
static string tryLaunch(const weft_kernel *Kernel, const TestLaunch &L) {
  constexpr size_t Bytes = 4 * TestLaunch::Words;
  weft_buffer *Out = nullptr, *In = nullptr;
  weft_queue *Queue = nullptr;
  if (weft_buffer_create(weft_cpu_device(), Bytes, &Out) ||
      weft_buffer_create(weft_cpu_device(), Bytes, &In) ||
      weft_queue_create(weft_cpu_device(), 0, &Queue))
    return weft_last_error();
  auto *Results = static_cast<uint32_t *>(weft_buffer_address(Out));
  TestLaunch::fill(Results, static_cast<uint32_t *>(weft_buffer_address(In)));
  std::vector Args = L.bind(weft_buffer_arg(Out), weft_buffer_arg(In));
  weft_launch Launch = {Kernel, Args.data(), Args.size(), L.Range};

  string Problem;
  if (weft_enqueue_launch(Queue, &Launch, nullptr, nullptr) ||
      weft_queue_finish(Queue))
    Problem = weft_last_error();
  else if (crc32(0, reinterpret_cast<const Bytef *>(Results), Bytes) != L.CRC)
    Problem = "the output has another CRC";
  weft_queue_release(Queue);
  weft_buffer_release(In);
  weft_buffer_release(Out);
  return Problem;
}

static weft_program *build(const KernelFile &File, const string &ClangFlags,
                           const string &Options) {
  if (ClangFlags.empty()) {
    weft_source Source = {File.Path.c_str(), File.Text.data(),
                          File.Text.size()};
    return weft_program_build(&Source, (File.Options + Options).c_str(), 0);
  }
  string Output = readOutput("clang -w -c -o - " + ClangFlags + File.Options +
                             " '" + File.Path + "'");
  if (ClangFlags.starts_with("-emit-llvm"))
    return weft_program_load_ir(Output.data(), Output.size(), Options.c_str(),
                                0);
  weft_source Module = {"module.spv", Output.data(), Output.size()};
  return weft_program_build(&Module, Options.c_str(), 0);
}

int main(int Argc, char **Argv) {
  string ClangFlags, Options;
  unsigned Launches = 0, Failures = 0;
  for (const string &Arg : std::vector<string>(Argv + 1, Argv + Argc)) {
    if (Arg.starts_with("--ir=")) {
      ClangFlags = "-emit-llvm " + Arg.substr(5);
      continue;
    }
    if (Arg.starts_with("--spirv=")) {
      ClangFlags = "--target=spirv64 " + Arg.substr(8);
      continue;
    }
    if (Arg.starts_with("-")) {
      Options += " " + Arg;
      continue;
    }
    KernelFile File(Arg);
    weft_program *Program = build(File, ClangFlags, Options);
    const weft_kernel *Kernel = weft_program_find_kernel(Program, "test");
    if (!Kernel || File.Launches.empty()) {
      std::cout << Arg << ": nothing to launch\n" << weft_program_log(Program);
      ++Failures;
      File.Launches.clear();
    }
    for (const TestLaunch &L : File.Launches) {
      ++Launches;
      if (string Problem = tryLaunch(Kernel, L); !Problem.empty()) {
        std::cout << Arg << ": " << L.Line << ": " << Problem << std::endl;
        ++Failures;
      }
    }
    weft_program_release(Program);
  }
  std::cout << Launches << " launches, " << Failures << " failed\n";
  return Failures != 0 || Launches == 0;
}
