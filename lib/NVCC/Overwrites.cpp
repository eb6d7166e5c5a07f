//===- Overwrites.cpp - No output may replace a source --------------------===//

#include "Overwrites.h"
#include "Commands.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// Undoes the escapes that compilers write for make.
static Arguments splitRule(StringRef Rule) {
  Arguments Words(1);
  while (!Rule.empty()) {
    if (is_contained({"\\ ", "\\#", "$$"}, Rule.take_front(2))) {
      Words.back() += Rule[1];
      Rule = Rule.drop_front(2);
      continue;
    }
    if (Rule[0] == ' ' || Rule[0] == '\n')
      Words.emplace_back();
    else
      Words.back() += Rule[0];
    Rule = Rule.drop_front();
  }
  return Words;
}

/// Finding the included files takes time, which a usual rebuild is spared.
static bool mayBeIncluded(StringRef Path) {
  file_magic Kind;
  return sys::fs::is_regular_file(Path) && !Path.ends_with(".d") &&
         !identify_magic(Path, Kind) &&
         !is_contained({file_magic::archive, file_magic::elf_relocatable,
                        file_magic::elf_executable,
                        file_magic::elf_shared_object},
                       Kind);
}

static Error refuseIncluded(const Job &J, const Input &In, CUDASide Side,
                            const Arguments &Outputs) {
  SmallString<128> Path;
  if (std::error_code Code = sys::fs::createTemporaryFile("weft", "d", Path))
    return createStringError("cannot create a temporary file: " +
                             Code.message());
  FileRemover Remover(Path);
  if (Error Err = run(J, getScanCommand(J, In, Side, Path)))
    return Err;
  auto Rule = MemoryBuffer::getFile(Path);
  if (!Rule)
    return createFileError(Path, Rule.getError());
  for (const std::string &Included : splitRule((*Rule)->getBuffer()))
    for (const std::string &Output : Outputs)
      if (sys::fs::equivalent(Included, Output))
        return createStringError("the output '" + Output +
                                 "' is a file that '" + In.Path + "' includes");
  return Error::success();
}

Error nvcc::refuseOverwrites(const Job &J) {
  Arguments Outputs = {J.Output};
  for (size_t I = 1; I < J.DependencyArgs.size(); ++I)
    if (J.DependencyArgs[I - 1] == "-MF")
      Outputs.push_back(J.DependencyArgs[I]);
  for (const Input &In : J.Inputs)
    for (const std::string &Output : Outputs)
      if (sys::fs::equivalent(In.Path, Output))
        return createStringError("'" + In.Path + "' is both input and output");
  if (none_of(Outputs, mayBeIncluded))
    return Error::success();
  for (const Input &In : J.Inputs) {
    if (In.Kind != Language::Object)
      if (Error Err = refuseIncluded(J, In, CUDASide::Host, Outputs))
        return Err;
    if (In.Kind == Language::CUDA)
      if (Error Err = refuseIncluded(J, In, CUDASide::Device, Outputs))
        return Err;
  }
  return Error::success();
}
