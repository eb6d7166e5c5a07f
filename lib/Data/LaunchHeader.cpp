//===- LaunchHeader.cpp - Typed launch functions for C --------------------===//

#include "weft/Data/LaunchHeader.h"
#include "weft/Data/Array.h"
#include "weft/image.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace weft;

/// Spells each byte that a C identifier cannot hold as `_XX`.
static std::string toIdentifier(StringRef Name) {
  std::string Result;
  for (char C : Name)
    Result +=
        isAlnum(C) || C == '_' ? std::string(1, C) : "_" + toHex(uint8_t(C));
  return Result;
}

static std::string toStringLiteral(StringRef Text) {
  std::string Result;
  raw_string_ostream OS(Result);
  (OS << '"').write_escaped(Text) << '"';
  return Result;
}

/// Keeps only what a type or a name needs, so that nothing can end the comment.
static std::string toComment(StringRef Text) {
  std::string Result = Text.str();
  for (char &C : Result)
    if (!isAlnum(C) && !StringRef("_*<>:, ()").contains(C))
      C = '.';
  return "/* " + Result + " */";
}

namespace {

/// How one parameter is declared, and the weft_arg that passes it.
struct Binding {
  std::string Declaration;
  std::string Argument;
  std::string Preparation;
};

} // namespace

static Binding bind(const Parameter &Param, unsigned Index) {
  // The prefix keeps clear of C++'s keywords and of the host's macros.
  std::string Name =
      "arg_" + (Param.Name.empty() ? utostr(Index) : toIdentifier(Param.Name));
  if (Param.Kind == WEFT_PARAM_LOCAL)
    return {"size_t " + Name + " " +
                toComment("bytes of local " + Param.TypeName),
            "weft_local_arg(" + Name + ")"};
  if (weft_image_type_of_flags(Param.Flags))
    return {"const weft_image *" + Name + " " + toComment(Param.TypeName),
            "weft_image_arg(" + Name + ")"};
  if (Param.Kind != WEFT_PARAM_VALUE)
    return {"weft_buffer *" + Name + " " + toComment(Param.TypeName),
            "weft_buffer_arg(" + Name + ")"};

  auto PassValue = [&](const std::string &Address) -> std::string {
    return formatv("weft_value_arg({0}, {1})", Address, Param.Size);
  };
  if (Param.Scalar == WEFT_SCALAR_OTHER)
    return {
        "const void *" + Name + " " +
            toComment(Param.TypeName + ", " + utostr(Param.Size) + " bytes"),
        PassValue(Name)};
  StringRef Type = getScalarType(Param.Scalar).CName;
  if (Param.Components == 1)
    return {(Type + " " + Name).str(), PassValue("&" + Name)};
  std::string Vector =
      formatv("const {0} {1}[{2}]", Type, Name, Param.Components);
  if (Param.Components != 3)
    return {Vector, PassValue(Name)};
  return {Vector, PassValue("padded_" + Name),
          formatv("  const {0} padded_{1}[4] = {{{1}[0], {1}[1], {1}[2], 0};\n",
                  Type, Name)};
}

static void writeKernel(const Signature &Kernel, raw_ostream &OS) {
  std::string Name = toIdentifier(Kernel.Name);
  std::string Descriptor = "weft_kernel_" + Name;
  // weft/kernel.h has a type named weft_kernel_flag.
  if (Name == Kernel.Name && Name != "flag") {
    OS << "extern const weft_kernel " << Descriptor << ";\n\n";
  } else {
    Descriptor += "_";
    OS << "extern const weft_kernel " << Descriptor << " __asm__("
       << toStringLiteral("weft_kernel_" + Kernel.Name) << ");\n\n";
  }

  SmallVector<Binding, 0> Bindings;
  for (auto [Index, Param] : enumerate(Kernel.Params))
    if (!(Param.Flags & WEFT_PARAM_IMPLIED))
      Bindings.push_back(bind(Param, Index));

  OS << "static inline weft_result launch_" << Name << "(\n"
     << "    weft_queue *queue, weft_range range,\n";
  for (const Binding &B : Bindings)
    OS << "    " << B.Declaration << ",\n";
  OS << "    const weft_wait_list *wait, weft_event **event) {\n";
  for (const Binding &B : Bindings)
    OS << B.Preparation;
  if (!Bindings.empty()) {
    OS << "  const weft_arg args[] = {\n";
    for (const Binding &B : Bindings)
      OS << "      " << B.Argument << ",\n";
    OS << "  };\n";
  }
  OS << "  weft_launch launch;\n"
     << "  memset(&launch, 0, sizeof launch);\n"
     << "  launch.kernel = &" << Descriptor << ";\n"
     << "  launch.range = range;\n";
  if (!Bindings.empty())
    OS << "  launch.args = args;\n"
       << "  launch.arg_count = " << Bindings.size() << ";\n";
  OS << "  return weft_enqueue_launch(queue, &launch, wait, event);\n}\n\n";
}

void weft::writeLaunchHeader(ArrayRef<Signature> Kernels, raw_ostream &OS) {
  std::string Body;
  raw_string_ostream BodyStream(Body);
  for (const Signature &Kernel : Kernels)
    writeKernel(Kernel, BodyStream);

  std::string Guard = "WEFT_KERNELS_" + utohexstr(xxh3_64bits(Body));
  OS << "/* Made by `weft compile`. Do not edit. */\n\n"
     << "#ifndef " << Guard << "\n#define " << Guard << "\n\n"
     << "#include <string.h>\n#include <weft/weft.h>\n\n"
     << "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
     << Body << "#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
}
