//===- Annotations.cpp - What a module says about its ids -----------------===//

#include "Annotations.h"

using namespace llvm;
using namespace weft::spirv;

/// A parameter may have several attributes, so each has a key of its own.
static uint64_t getAttributeKey(uint32_t Attribute) {
  return uint64_t(1) << 32 | Attribute;
}

Annotations::Annotations(const Binary &Module) {
  for (const Inst &I : Module.instructions()) {
    if (I.Operands.size() < 2)
      continue;
    Id First = I.Operands[0];
    Words Rest = I.Operands.drop_front();
    if (I.Opcode == spv::OpName) {
      Names[First] = Rest;
    } else if (I.Opcode == spv::OpGroupDecorate) {
      for (Id Target : Rest)
        Groups[Target].push_back(First);
    } else if (I.Opcode == spv::OpDecorate) {
      uint64_t Key = Rest.consume_front();
      if (Key == spv::DecorationFuncParamAttr && !Rest.empty())
        Key = getAttributeKey(Rest[0]);
      Decorations[{First, Key}] = Rest;
    }
  }
}

std::optional<Words> Annotations::lookup(Id Target, uint64_t Key) const {
  if (auto Own = Decorations.find({Target, Key}); Own != Decorations.end())
    return Own->second;
  if (auto Joined = Groups.find(Target); Joined != Groups.end())
    for (Id Group : Joined->second)
      if (auto Found = Decorations.find({Group, Key});
          Found != Decorations.end())
        return Found->second;
  return std::nullopt;
}

bool Annotations::has(Id Target, spv::FunctionParameterAttribute Kind) const {
  return lookup(Target, getAttributeKey(Kind)).has_value();
}

std::optional<uint32_t> Annotations::getNumber(Id Target,
                                               spv::Decoration Kind) const {
  std::optional<Words> Operands = find(Target, Kind);
  if (!Operands || Operands->empty())
    return std::nullopt;
  return Operands->front();
}
