// A module must be refused, or give IR that Normalize can take.

#include "../../lib/SPIRV/Reader.h"
#include "weft/Codegen/Backend.h"
#include "weft/Frontend/Diagnostics.h"
#include "llvm/Support/xxhash.h"
#include <random>

using namespace llvm;
using namespace weft;

static constexpr size_t HeaderWords = 5, BoundAt = 3;

/// The module, with an extension of Intel's. That keeps the validator away, so
/// whatever the reader lets through goes on to Normalize.
static std::string withoutValidation(StringRef Bytes) {
  static constexpr struct {
    uint32_t Start = 4 << spv::WordCountShift | spv::OpExtension;
    char Name[12] = "SPV_INTEL_x";
  } Extension;
  return (Bytes.take_front(4 * HeaderWords) +
          StringRef(reinterpret_cast<const char *>(&Extension),
                    sizeof(Extension)) +
          Bytes.substr(4 * HeaderWords))
      .str();
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Bytes(Data, Size);
  if (xxh3_64bits(Bytes) % 4)
    Bytes = withoutValidation(Bytes);
  SPIRVOptions Options;
  if (Size % 8 && getSPIRVConstantSize(Bytes, 1))
    Options.Constants[1] = "0x5";
  LLVMContext Context;
  logDiagnostics(Context, nulls());
  auto M = readSPIRV({Bytes, "input"}, Options, Context);
  std::string Message = toString(
      M ? prepareKernels(**M, {}, /*ForGPU=*/Size % 20 == 0) : M.takeError());
  if (StringRef(Message).contains("internal error"))
    report_fatal_error(Twine(Message));
  return 0;
}

namespace {
struct Statement {
  spv::Op Opcode;
  /// 0 if it has none.
  spv::Id Type = 0, Result = 0;
  std::vector<uint32_t> Operands;
};

/// Most changes of bytes only break a module's framing, and most changes of
/// words its ids. These keep both, and so get further.
class Mutator {
public:
  Mutator(const spirv::Binary &Module, unsigned Seed);
  void mutate();
  /// Copies an instruction of \p Donor, and gives it operands from here.
  void graft(const spirv::Binary &Donor);
  size_t write(char *Data, size_t MaxSize) const;

private:
  template <typename Range> auto &pick(Range &Among) {
    return Among[Random() % std::size(Among)];
  }
  spv::Id findLike(const Statement &Model, size_t Before);
  spv::Id findLike(spv::Id Name, size_t Before);
  void insert(Statement New, size_t At);
  void changeOpcode(Statement &Chosen);
  void changeWord(uint32_t &Word, size_t At);

  std::minstd_rand Random;
  std::vector<uint32_t> Header;
  std::vector<Statement> All;
};
} // namespace

static Statement copyOf(const spirv::Inst &I) {
  return {I.Opcode, I.Type, I.Result, I.Operands};
}

Mutator::Mutator(const spirv::Binary &Module, unsigned Seed)
    : Random(Seed), Header(Module.getHeader()) {
  transform(Module.instructions(), std::back_inserter(All), copyOf);
}

/// An earlier id: a value if \p Model is one, and mostly of its type or opcode.
spv::Id Mutator::findLike(const Statement &Model, size_t Before) {
  bool IsStrict = Random() % 3;
  std::vector<spv::Id> Found;
  for (const Statement &S : ArrayRef(All).take_front(Before))
    if (S.Result && !S.Type == !Model.Type &&
        (!IsStrict ||
         (S.Type ? S.Type == Model.Type : S.Opcode == Model.Opcode)))
      Found.push_back(S.Result);
  return Found.empty() ? Model.Result : pick(Found);
}

spv::Id Mutator::findLike(spv::Id Name, size_t Before) {
  auto Model = find_if(All, [&](auto &S) { return S.Result == Name; });
  if (!Name || Model == All.end())
    return Name;
  return findLike(*Model, Model->Opcode == spv::OpLabel ? All.size() : Before);
}

void Mutator::insert(Statement New, size_t At) {
  if (New.Result)
    New.Result = Header[BoundAt]++;
  All.insert(All.begin() + At, std::move(New));
}

void Mutator::changeOpcode(Statement &Chosen) {
  static const auto Known = to_vector(
      make_filter_range(seq<uint32_t>(spv::OpCodeMask), [](uint32_t Opcode) {
        return spirv::findRule(Opcode) != nullptr;
      }));
  // Neighbours take much the same operands.
  size_t Near = lower_bound(Known, Chosen.Opcode) - Known.begin();
  Chosen.Opcode =
      spv::Op(Random() % 2 ? pick(Known)
                           : Known[(Near + Random() % 17 - 8) % Known.size()]);
}

void Mutator::changeWord(uint32_t &Word, size_t At) {
  static constexpr uint32_t Edges[] = {0,  1,  2,   3,   4,     8,        16,
                                       32, 64, 128, 255, 65536, 1u << 31, ~0u};
  switch (Random() % 6) {
  case 0:
    Word += Random() % 9 - 4;
    break;
  case 1:
    Word = Random() % 256;
    break;
  case 2:
    Word = pick(Edges);
    break;
  default:
    Word = findLike(Word, At);
  }
}

void Mutator::mutate() {
  size_t At = Random() % All.size();
  Statement &Chosen = All[At];
  switch (Random() % 12) {
  case 0:
    if (All.size() > 1)
      All.erase(All.begin() + At);
    break;
  case 1:
    insert(pick(All), At);
    break;
  case 2:
    // Nothing uses the copy, so its result may be anything.
    insert(Chosen, At);
    changeOpcode(All[At]);
    All[At].Type = findLike(All[At].Type, At);
    break;
  case 3:
  case 4:
    changeOpcode(Chosen);
    break;
  case 5:
    Chosen.Operands.push_back(pick(All).Result);
    changeWord(Chosen.Operands.back(), At);
    break;
  case 6:
    Chosen.Operands.resize(Random() % (Chosen.Operands.size() + 1));
    break;
  case 7:
    Chosen.Type = findLike(Chosen.Type, At);
    break;
  default:
    if (!Chosen.Operands.empty())
      changeWord(pick(Chosen.Operands), At);
  }
}

void Mutator::graft(const spirv::Binary &Donor) {
  ArrayRef<spirv::Inst> Offered = Donor.instructions();
  Statement New = copyOf(pick(Offered));
  const spirv::Rule *Rule = spirv::findRule(New.Opcode);
  size_t FirstFunction =
      find_if(All, [](auto &S) { return S.Opcode == spv::OpFunction; }) -
      All.begin();
  size_t At = Rule && Rule->Where == spirv::Place::Module
                  ? Random() % (FirstFunction + 1)
                  : FirstFunction + Random() % (All.size() - FirstFunction + 1);
  auto Translate = [&](uint32_t &Word) {
    const auto *By =
        find_if(Offered, [&](auto &I) { return I.Result == Word; });
    if (Word && By != Offered.end())
      Word = findLike(copyOf(*By), At);
  };
  Translate(New.Type);
  // Some are literals, which only look like ids.
  for (uint32_t &Word : New.Operands)
    if (Random() % 8)
      Translate(Word);
  insert(New, At);
}

size_t Mutator::write(char *Data, size_t MaxSize) const {
  std::vector<uint32_t> Words = Header;
  for (const Statement &S : All) {
    size_t Start = Words.size();
    Words.push_back(S.Opcode);
    for (spv::Id Name : {S.Type, S.Result})
      if (Name)
        Words.push_back(Name);
    append_range(Words, S.Operands);
    Words[Start] |= (Words.size() - Start) << spv::WordCountShift;
  }
  size_t Size = std::min(4 * Words.size(), MaxSize);
  std::copy_n(reinterpret_cast<char *>(Words.data()), Size, Data);
  return Size;
}

static std::optional<spirv::Binary> parse(const char *Data, size_t Size) {
  auto Module = expectedToOptional(spirv::Binary::parse({Data, Size}));
  if (Module && Module->instructions().empty())
    return std::nullopt;
  return Module;
}

extern "C" size_t LLVMFuzzerMutate(char *Data, size_t Size, size_t MaxSize);

extern "C" size_t LLVMFuzzerCustomMutator(char *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  std::optional<spirv::Binary> Module = parse(Data, Size);
  if (!Module || Seed % 16 == 0)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  Mutator Changed(*Module, Seed);
  Changed.mutate();
  return Changed.write(Data, MaxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const char *Data, size_t Size,
                                            const char *Other, size_t OtherSize,
                                            char *Out, size_t MaxSize,
                                            unsigned Seed) {
  std::optional<spirv::Binary> Module = parse(Data, Size),
                               Donor = parse(Other, OtherSize);
  if (!Module || !Donor)
    return 0;
  Mutator Changed(*Module, Seed);
  Changed.graft(*Donor);
  return Changed.write(Out, MaxSize);
}
