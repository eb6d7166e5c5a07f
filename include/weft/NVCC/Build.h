//===- Build.h - Whole CUDA programs for the CPU ----------------*- C++ -*-===//
//
// Clang compiles both sides of a .cu file to IR. The device side goes through
// the CPU pipeline, and joins the host side in one ordinary object. The host's
// own compiler takes C and C++ files, and links.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_NVCC_BUILD_H
#define WEFT_NVCC_BUILD_H

#include "weft/Frontend/BuildOptions.h"

namespace weft::nvcc {

using Arguments = std::vector<std::string>;

enum class Language { CUDA, C, CXX, Object };

struct Input {
  std::string Path;
  Language Kind;
};

enum class Goal {
  /// An executable, or with `-shared` among the link arguments, a library.
  Program,
  Objects,
  Archive,
  /// One object with the relocatable device code of all inputs.
  DeviceObject,
  /// Whatever `-E` or `-M` among the host arguments asks for.
  Text
};

struct Job {
  Goal Wanted = Goal::Program;
  std::vector<Input> Inputs;
  /// Empty for the usual name.
  std::string Output;
  std::string OutputFolder;

  /// Macros and include paths, which both sides and every language get.
  Arguments PreprocessorArgs;
  Arguments HostArgs, DeviceArgs, LinkArgs;
  /// "-std=...", or empty.
  std::string Standard;
  /// "-MD" or "-MMD", with the file and target if given.
  Arguments DependencyArgs;

  BuildOptions Kernels;
  /// The CPU that kernels are compiled for, or empty for this machine's.
  std::string CPU;
  /// The GPU that they are compiled as for: 90 for compute_90.
  unsigned Arch = 0;
  /// Whether to link libweft-cudart.so. Unless this says, only a library does.
  std::optional<bool> SharedRuntime;
  /// Device code may refer to that of other files, so it is lowered at the
  /// link.
  bool Relocatable = false;
  std::string HostCompiler = "c++";
  /// Prints each command.
  bool Verbose = false;
};

/// Says where Weft's toolkit is, in the words that CMake reads from `nvcc -v`.
void describeToolkit(llvm::raw_ostream &OS);

/// Diagnostics go to standard error.
llvm::Error build(const Job &J);

} // namespace weft::nvcc

#endif // WEFT_NVCC_BUILD_H
