//===- Launcher.cpp - What it takes to launch a mapped kernel -------------===//

#include "weft/GPU/Map/Launcher.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Attr = "weft-launch";
static constexpr StringLiteral CommentPrefix = "// weft-launch-1 ";

weft_gpu_code Launcher::describe(const char *PTX, unsigned Arch) const {
  weft_gpu_code Code{};
  Code.version = WEFT_GPU_CODE_VERSION;
  Code.arch = Arch;
  Code.ptx = PTX;
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(PTX));
  Code.ptx_hash[0] = Hash.low64;
  Code.ptx_hash[1] = Hash.high64;
  Code.entry = Entry.c_str();
  Code.flags =
      (FreeItems ? WEFT_GPU_FREE_ITEMS : 0) | (Task ? WEFT_GPU_TASK : 0);
  Code.facts = Facts;
  Code.mapping = Mapping;
  copy(Tile, Code.tile);
  Code.spread = Spread;
  copy(Block.value_or(Size3{}), Code.block);
  Code.arena_bytes = ArenaBytes;
  return Code;
}

static std::string print(const Launcher &L) {
  return formatv("{0}={1} mapping={2} units={3} tile={4} spread={5} "
                 "block={6} facts={7} arena={8}",
                 L.Task ? "task" : "entry", L.Entry, getMappingName(L.Mapping),
                 L.FreeItems ? "items" : "groups", printShape(L.Tile), L.Spread,
                 L.Block ? printShape(*L.Block) : "any", L.Facts, L.ArenaBytes);
}

static Launcher parse(StringRef Text) {
  Launcher L;
  for (StringRef Field : split(Text, ' ')) {
    auto [Key, Value] = Field.split('=');
    if (Key == "entry" || Key == "task") {
      L.Entry = Value;
      L.Task = Key == "task";
    } else if (Key == "mapping") {
      L.Mapping = expectedToOptional(parseMapping(Value))
                      .value_or(std::nullopt)
                      .value_or(L.Mapping);
    } else if (Key == "units") {
      L.FreeItems = Value == "items";
    } else if (Key == "tile") {
      L.Tile = expectedToOptional(parseShape(Value)).value_or(L.Tile);
    } else if (Key == "block") {
      L.Block = expectedToOptional(parseShape(Value));
    } else if (Key == "spread") {
      to_integer(Value, L.Spread);
    } else if (Key == "facts") {
      to_integer(Value, L.Facts);
    } else if (Key == "arena") {
      to_integer(Value, L.ArenaBytes);
    }
  }
  return L;
}

void weft::setLauncher(Function &Kernel, const Launcher &L) {
  Kernel.addFnAttr(Attr, print(L));
}

std::optional<Launcher> weft::getLauncher(const Function &Kernel) {
  if (!Kernel.hasFnAttribute(Attr))
    return std::nullopt;
  return parse(Kernel.getFnAttribute(Attr).getValueAsString());
}

void weft::addLauncherComment(Module &M, const Launcher &L) {
  M.appendModuleInlineAsm((CommentPrefix + print(L)).str());
}

SmallVector<Launcher, 0> weft::findLauncherComments(StringRef PTX) {
  SmallVector<Launcher, 0> Found;
  for (StringRef Line : split(PTX, '\n')) {
    Line = Line.trim();
    if (Line.consume_front(CommentPrefix))
      Found.push_back(parse(Line));
  }
  return Found;
}
