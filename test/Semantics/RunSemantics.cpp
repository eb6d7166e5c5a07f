// Runs kernels through the JIT, and compares each launch's output with its CRC.
//
//   run-semantics [--ir=CLANG-FLAGS] [BUILD-OPTION...] FILE.cl...
//
// A file has a kernel `test(out, in, n[, scratch])`, lines like
//
//   // launch: global=75 local=37 offset=5 n=2 scratch=64 crc=d5c57584
//
// and perhaps one of build options. `out` is 16,384 zeroed words. With --ir,
// stock Clang compiles the file, and Weft starts from its IR.

#include "weft/compiler.h"
#include "weft/weft.h"

#include <cstdio>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>
#include <zlib.h>

using std::string;

static constexpr size_t Words = 1 << 14;

static std::vector<string> findLines(const string &Text, const string &Prefix) {
  std::vector<string> Found;
  std::istringstream Lines(Text);
  for (string Line; std::getline(Lines, Line);)
    if (Line.starts_with(Prefix))
      Found.push_back(Line.substr(Prefix.size()));
  return Found;
}

static string readOutput(const string &Command) {
  string Output;
  if (FILE *Pipe = popen(Command.c_str(), "r")) {
    for (int Byte; (Byte = std::getc(Pipe)) != EOF;)
      Output += char(Byte);
    pclose(Pipe);
  }
  return Output;
}

/// Parses `X[,Y[,Z]]`, and returns how many there were.
static uint32_t parseSizes(const string &Text, uint64_t (&Sizes)[3]) {
  std::istringstream Parts(Text);
  uint32_t Count = 0;
  for (string Part; Count < 3 && std::getline(Parts, Part, ',');)
    Sizes[Count++] = std::stoull(Part);
  return Count;
}

/// Says what is wrong with the launch, if anything.
static string tryLaunch(const weft_kernel *Kernel, const string &Line) {
  std::map<string, string> Fields = {{"n", "0"}};
  std::istringstream Stream(Line);
  for (string Key; std::getline(Stream >> std::ws, Key, '=');)
    Stream >> Fields[Key];

  weft_buffer *Out = nullptr, *In = nullptr;
  weft_queue *Queue = nullptr;
  if (weft_buffer_create(weft_cpu_device(), 4 * Words, &Out) ||
      weft_buffer_create(weft_cpu_device(), 4 * Words, &In) ||
      weft_queue_create(weft_cpu_device(), 0, &Queue))
    return weft_last_error();
  auto *Results = static_cast<uint32_t *>(weft_buffer_address(Out));
  for (uint32_t I = 0; I < Words; ++I) {
    uint32_t X = (I + 1) * 2654435761u;
    static_cast<uint32_t *>(weft_buffer_address(In))[I] = X ^ (X >> 15);
    Results[I] = 0;
  }

  uint32_t N = std::stoul(Fields["n"]);
  std::vector Args = {weft_buffer_arg(Out), weft_buffer_arg(In),
                      weft_value_arg(&N, sizeof N)};
  if (Fields.contains("scratch"))
    Args.push_back(weft_local_arg(std::stoul(Fields["scratch"])));
  weft_launch Launch = {Kernel, Args.data(), Args.size()};
  Launch.range.dims = parseSizes(Fields["global"], Launch.range.global);
  parseSizes(Fields["local"], Launch.range.local);
  parseSizes(Fields["offset"], Launch.range.offset);

  string Problem;
  if (weft_enqueue_launch(Queue, &Launch, nullptr, nullptr) ||
      weft_queue_finish(Queue))
    Problem = weft_last_error();
  else if (crc32(0, reinterpret_cast<const Bytef *>(Results), 4 * Words) !=
           std::stoul(Fields["crc"], nullptr, 16))
    Problem = "the output has another CRC";
  weft_queue_release(Queue);
  weft_buffer_release(In);
  weft_buffer_release(Out);
  return Problem;
}

static weft_program *build(const string &Path, const string &Text,
                           const string &ClangFlags, const string &Options) {
  string Own;
  for (const string &Line : findLines(Text, "// options:"))
    Own += Line;
  if (ClangFlags.empty()) {
    weft_source Source = {Path.c_str(), Text.data(), Text.size()};
    return weft_program_build(&Source, (Own + Options).c_str(), 0);
  }
  string IR = readOutput("clang -w -c -emit-llvm -o - " + ClangFlags + Own +
                         " '" + Path + "'");
  return weft_program_load_ir(IR.data(), IR.size(), Options.c_str(), 0);
}

int main(int Argc, char **Argv) {
  string ClangFlags, Options;
  unsigned Launches = 0, Failures = 0;
  for (const string &Arg : std::vector<string>(Argv + 1, Argv + Argc)) {
    if (Arg.starts_with("--ir=")) {
      ClangFlags = Arg.substr(5);
      continue;
    }
    if (Arg.starts_with("-")) {
      Options += " " + Arg;
      continue;
    }
    std::ostringstream Text;
    Text << std::ifstream(Arg).rdbuf();
    weft_program *Program = build(Arg, Text.str(), ClangFlags, Options);
    const weft_kernel *Kernel = weft_program_find_kernel(Program, "test");
    std::vector<string> Lines = findLines(Text.str(), "// launch: ");
    if (!Kernel || Lines.empty()) {
      std::cout << Arg << ": nothing to launch\n" << weft_program_log(Program);
      ++Failures;
      Lines.clear();
    }
    for (const string &Line : Lines) {
      ++Launches;
      if (string Problem = tryLaunch(Kernel, Line); !Problem.empty()) {
        std::cout << Arg << ": " << Line << ": " << Problem << std::endl;
        ++Failures;
      }
    }
    weft_program_release(Program);
  }
  std::cout << Launches << " launches, " << Failures << " failed\n";
  return Failures != 0 || Launches == 0;
}
