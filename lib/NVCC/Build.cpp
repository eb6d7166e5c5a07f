//===- Build.cpp - Whole CUDA programs for the CPU ------------------------===//

#include "weft/NVCC/Build.h"
#include "Commands.h"
#include "ForeignObjects.h"
#include "Objects.h"
#include "Overwrites.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

static std::string getOutput(const Job &J, const Twine &Usual) {
  if (!J.Output.empty())
    return J.Output;
  SmallString<128> Path(J.OutputFolder);
  sys::path::append(Path, Usual);
  return std::string(Path);
}

static Error compile(const Job &J, const Input &In, StringRef Object) {
  if (In.Kind == Language::CUDA)
    return compileCUDAFile(J, In, Object);
  Arguments Command = getCompileCommand(J, In, CUDASide::Host, Object);
  append_values(Command, "-c", "-o", Object.str());
  return run(J, Command);
}

/// Does the work of a goal that has one result for each source file.
static Error buildEach(const Job &J) {
  for (const Input &In : J.Inputs) {
    if (In.Kind == Language::Object)
      continue;
    std::string Object = getOutput(J, sys::path::stem(In.Path) + ".o");
    if (J.Wanted == Goal::Objects) {
      if (Error Err = compile(J, In, Object))
        return Err;
      continue;
    }
    Arguments Command = getCompileCommand(J, In, CUDASide::Host, Object);
    if (!J.Output.empty())
      append_values(Command, "-o", J.Output);
    if (Error Err = run(J, Command))
      return Err;
  }
  return Error::success();
}

/// The archives that -l names in the folders that -L does.
static Arguments findArchives(const Job &J) {
  Arguments Archives;
  for (StringRef Library : J.LinkArgs) {
    if (!Library.consume_front("-l"))
      continue;
    for (StringRef Folder : J.LinkArgs) {
      std::string Path = (Folder.substr(2) + "/lib" + Library + ".a").str();
      if (Folder.starts_with("-L") && sys::fs::exists(Path) &&
          !is_contained(Archives, Path)) {
        Archives.push_back(Path);
        break;
      }
    }
  }
  return Archives;
}

/// `ar` would keep the members that an old archive has, so it makes a new one.
static Error writeArchive(const Job &J, const Arguments &Objects,
                          const Twine &Scratch) {
  std::string Fresh = (Scratch + "/archive.a").str();
  Arguments Command = {"ar", "qcs", Fresh};
  append_range(Command, Objects);
  if (Error Err = run(J, Command))
    return Err;
  auto Bytes = MemoryBuffer::getFile(Fresh);
  if (!Bytes)
    return createFileError(Fresh, Bytes.getError());
  return writeToOutput(getOutput(J, "a.a"), [&](raw_ostream &OS) {
    OS << (*Bytes)->getBuffer();
    return Error::success();
  });
}

static Error combine(const Job &J, Arguments Objects, const Twine &Scratch) {
  if (J.Wanted == Goal::Archive)
    return writeArchive(J, Objects, Scratch);

  Arguments Searched = Objects;
  append_range(Searched, findArchives(J));
  if (J.Wanted == Goal::DeviceObject)
    return linkDeviceCode(J, Searched, getOutput(J, "a_dlink.o")).takeError();
  for (const std::string &Object : Objects)
    if (Error Err = refuseForeignObject(Object))
      return Err;
  std::string DeviceObject = (Scratch + "/device.o").str();
  Expected<bool> HasCode = linkDeviceCode(J, Searched, DeviceObject);
  if (!HasCode)
    return HasCode.takeError();
  if (*HasCode)
    Objects.push_back(DeviceObject);
  return run(J, getLinkCommand(J, Objects, getOutput(J, "a.out")));
}

Error nvcc::build(const Job &J) {
  if (Error Err = refuseOverwrites(J))
    return Err;
  if (J.Wanted == Goal::Objects || J.Wanted == Goal::Text)
    return buildEach(J);

  SmallString<128> Scratch;
  if (std::error_code Code =
          sys::fs::createUniqueDirectory("weft-nvcc", Scratch))
    return createStringError("cannot create a temporary folder: " +
                             Code.message());
  scope_exit Cleanup([&] { (void)sys::fs::remove_directories(Scratch); });

  Arguments Objects;
  for (const Input &In : J.Inputs) {
    if (In.Kind == Language::Object) {
      Objects.push_back(In.Path);
      continue;
    }
    Objects.push_back((Scratch + "/" + Twine(Objects.size()) + "-" +
                       sys::path::stem(In.Path) + ".o")
                          .str());
    if (Error Err = compile(J, In, Objects.back()))
      return Err;
  }
  return combine(J, std::move(Objects), Scratch);
}
