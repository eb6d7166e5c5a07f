//===- Reader.h - The state of reading one module ---------------*- C++ -*-===//
//
// Each instruction has a rule, which checks its operands and builds its IR. The
// rules trust nothing: they run before the validator, and some modules are
// newer than it.
//
// Only the first failure is kept, and reading stops after that instruction.
// Until then each accessor returns something of the kind that was asked for, so
// a rule need not test for failure after every step.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_SPIRV_READER_H
#define WEFT_LIB_SPIRV_READER_H

#include "Annotations.h"
#include "weft/SPIRV/SPIRV.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"

namespace weft::spirv {

/// SPIR's numbers.
enum AddressSpace : unsigned {
  PrivateSpace,
  GlobalSpace,
  ConstantSpace,
  LocalSpace,
  GenericSpace
};

struct TypeInfo {
  llvm::Type *IR = nullptr;
  /// What LLVM's pointer does not say.
  Id Pointee = 0;
  /// The measures that Limits.h bounds.
  uint64_t Depth = 0, Parts = 1, Scalars = 1;
};

/// What an id stands for.
struct Definition {
  const Inst *By = nullptr;
  llvm::Value *IR = nullptr;
  /// The function outside which the id means nothing.
  llvm::Function *Scope = nullptr;
};

/// What is known within one function.
struct Body {
  llvm::Function *F = nullptr;
  const Inst *Start = nullptr;
  unsigned ParametersRead = 0;
  /// Each block, with the first instruction that named it. A block is empty
  /// until its label has been read.
  llvm::MapVector<uint64_t, std::pair<llvm::BasicBlock *, const Inst *>> Blocks;
  llvm::DenseMap<llvm::BasicBlock *, llvm::MDNode *> LoopHints;
  llvm::SmallVector<std::pair<llvm::PHINode *, const Inst *>> Phis;

  /// A use that its definition has to dominate.
  struct Use {
    llvm::BasicBlock *Definer, *User;
    const Inst *At;
  };
  llvm::SmallVector<Use> Uses;
};

class Reader : public llvm::IRBuilder<> {
public:
  Reader(const Binary &Input, const SPIRVOptions &Options, llvm::Module &M)
      : IRBuilder(M.getContext()), Input(Input), Options(Options), M(M),
        Notes(Input) {}
  llvm::Error run();

  /// Blames the current instruction.
  std::nullptr_t fail(const llvm::Twine &Message);
  bool require(bool Condition, const llvm::Twine &Message);
  std::nullptr_t failType() { return fail("a type is not one that it takes"); }
  std::nullptr_t failLimit(const llvm::Twine &What, uint64_t Limit);
  bool hasFailed() const { return Culprit; }

  /// Makes \p I the current instruction.
  void visit(const Inst &I);

  // The current instruction's operands, which exclude its type and result.
  uint32_t word(unsigned Index);
  llvm::Type *type(unsigned Index) { return getType(word(Index)).IR; }
  llvm::Value *value(unsigned Index) { return getValue(word(Index)); }
  llvm::Value *value(unsigned Index, llvm::Type *Expected);
  /// A scalar of any width.
  llvm::Value *integer(unsigned Index);
  llvm::Value *pointer(unsigned Index);
  /// The type that a pointer operand points to, which has a size.
  llvm::Type *pointee(unsigned Index);
  /// An integer constant.
  uint64_t number(unsigned Index);
  llvm::Type *resultType() { return getType(Current->Type).IR; }
  bool isDecorated(spv::Decoration Kind) const {
    return Notes.has(Current->Result, Kind);
  }

  TypeInfo getType(Id Type);
  llvm::Type *getPointee(Id PointerType);
  llvm::Value *getValue(Id Name);
  /// The instruction that defined \p Name, if it has \p Opcode.
  const Inst *getDefiner(Id Name, spv::Op Opcode) const;
  /// What a decoration or a memory operand that says \p Bytes promises.
  llvm::MaybeAlign getAlignment(std::optional<uint32_t> Bytes);
  bool isInFunction() const { return Local.F; }

  const Binary &Input;
  const SPIRVOptions &Options;
  llvm::Module &M;
  const Annotations Notes;

  const Inst *Current = nullptr;
  /// The current instruction's, or those of the operation in OpSpecConstantOp.
  spv::Op Opcode = spv::OpNop;
  Words Operands;

  // Keys are 64 bits wide so that no word is one that DenseMap reserves.
  llvm::DenseMap<uint64_t, Definition> Definitions;
  llvm::DenseMap<uint64_t, TypeInfo> Types;
  Body Local;

  llvm::SmallVector<const Inst *> EntryPoints;
  llvm::DenseMap<uint64_t, llvm::SmallVector<const Inst *, 2>> ExecutionModes;
  /// The variables that stand for OpenCL's work-item functions.
  llvm::SmallVector<const Inst *> BuiltIns;
  llvm::SmallPtrSet<const llvm::Value *, 4> VolatileObjects;
  /// The functions that have no body in the module.
  llvm::SmallPtrSet<const llvm::Value *, 16> Imports;
  /// Null in a module without OpLine.
  std::unique_ptr<llvm::DIBuilder> Debug;
  bool HasMemoryModel = false;
  bool MayContract = false;

private:
  void read(const Inst &I);
  void define(llvm::Value *Result);

  const Inst *Culprit = nullptr;
  std::string Complaint;
};

/// Where an instruction may stand.
enum class Place { Module, Block, Anywhere };

struct Rule {
  spv::Op Opcode;
  /// Returns the instruction's value, if it has one.
  llvm::Value *(*Read)(Reader &);
  Place Where = Place::Block;
};

/// The rules for a family of instructions. \p Read gets the current one's row.
template <const auto &Rows, llvm::Value *(*Read)(Reader &, decltype(Rows[0]))>
llvm::ArrayRef<Rule> getRulesFor() {
  static constexpr auto Table = [] {
    std::array<Rule, std::size(Rows)> Rules;
    for (size_t I = 0; I < Rules.size(); ++I)
      Rules[I] = {Rows[I].Opcode, [](Reader &R) {
                    return Read(R, *llvm::find_if(Rows, [&](const auto &Row) {
                                  return Row.Opcode == R.Opcode;
                                }));
                  }};
    return Rules;
  }();
  return Table;
}

const Rule *findRule(uint32_t Opcode);

/// The rule for an instruction that changes no result.
inline llvm::Value *ignore(Reader &) { return nullptr; }

llvm::ArrayRef<Rule> getArithmeticRules();
llvm::ArrayRef<Rule> getAtomicRules();
llvm::ArrayRef<Rule> getCompositeRules();
llvm::ArrayRef<Rule> getConstantRules();
llvm::ArrayRef<Rule> getControlFlowRules();
llvm::ArrayRef<Rule> getConversionRules();
llvm::ArrayRef<Rule> getExtendedRules();
llvm::ArrayRef<Rule> getFoldRules();
llvm::ArrayRef<Rule> getFunctionRules();
llvm::ArrayRef<Rule> getGroupRules();
llvm::ArrayRef<Rule> getImageRules();
llvm::ArrayRef<Rule> getLineRules();
llvm::ArrayRef<Rule> getMemoryRules();
llvm::ArrayRef<Rule> getPreambleRules();
llvm::ArrayRef<Rule> getSubGroupRules();
llvm::ArrayRef<Rule> getTypeRules();
llvm::ArrayRef<Rule> getUpdateRules();

// The steps that one file takes for another.

/// Gives \p GV the name and linkage that \p Name is decorated with. Returns
/// whether it is imported.
bool setLinkage(Reader &R, llvm::GlobalValue &GV, Id Name);
/// Whether \p Name would mean something to LLVM or to Weft.
inline bool isReservedName(llvm::StringRef Name) {
  return Name.starts_with("llvm.") || Name.starts_with("weft.") ||
         Name.starts_with("__weft_") || Name.starts_with("\1");
}
/// Lets a kernel or a builtin have \p Name, in case the module exports it.
void vacateName(Reader &R, llvm::StringRef Name);
/// The OpFunctionParameter instructions of the OpFunction \p Start.
llvm::SmallVector<const Inst *> getParameters(const Reader &R,
                                              const Inst &Start);
void setFunctionAttributes(Reader &R, llvm::Function &F);
llvm::CallInst *createCall(Reader &R, llvm::Function *Callee,
                           llvm::ArrayRef<llvm::Value *> Args);
llvm::AllocaInst *createVariable(Reader &R, llvm::Type *Ty);
/// Completes the phis, and checks that the function's blocks fit together.
void finishControlFlow(Reader &R);
/// Give the module, and \p F for the OpFunction \p Start, a scope for source
/// lines if there are any.
void beginModuleLines(Reader &R);
void beginLines(Reader &R, llvm::Function &F, const Inst &Start);
/// "work_group_" or "sub_group_", for the first operand.
llvm::StringRef readExecutionScope(Reader &R);
/// Cuts a vector short, or repeats its last component.
llvm::Value *resizeVector(Reader &R, llvm::Value *V, unsigned Width);
llvm::Value *createSampler(Reader &R, const Inst &Literal);
/// Such as "image2d_array".
std::string getImageName(llvm::Type *Image);
/// Null unless \p Symbol is that of a work-item function.
llvm::FunctionType *getWorkItemFunctionType(Reader &R, llvm::StringRef Symbol);
void lowerBuiltInVariables(Reader &R);
void createKernels(Reader &R);
/// Fails if \p C, the current result, is too large as a tree.
bool checkExpressionSize(Reader &R, const llvm::Constant &C);
/// Fails if Options.Constants has a value that no constant took.
llvm::Error checkSpecializations(const Reader &R);

/// The number of components of a vector, or 1.
inline unsigned getWidth(llvm::Type *Ty) {
  auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

/// The number of a composite's members, or 0 for another type.
inline uint64_t countMembers(llvm::Type *Ty) {
  return Ty->isStructTy()   ? Ty->getStructNumElements()
         : Ty->isArrayTy()  ? Ty->getArrayNumElements()
         : Ty->isVectorTy() ? getWidth(Ty)
                            : 0;
}

inline bool isTargetType(llvm::Type *Ty, llvm::StringRef Name) {
  return Ty->isTargetExtTy() && Ty->getTargetExtName() == Name;
}
inline bool isImage(llvm::Type *Ty) { return isTargetType(Ty, "spirv.Image"); }

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_READER_H
