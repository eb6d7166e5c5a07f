//===- KernelEffects.cpp - What a kernel does to memory -------------------===//

#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/CallTree.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Waiting.h"
#include "weft/IR/Atomics.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

bool weft::synchronizes(const Instruction &I) {
  if (std::optional<Marker> Kind = getCalledMarker(&I))
    return *Kind == Marker::Barrier || isSubGroupOperation(*Kind);
  return I.isAtomic() || I.isVolatile() || isUnknownCall(I);
}

namespace {
class EffectFinder {
public:
  explicit EffectFinder(Function &Kernel) : Kernel(Kernel) {}
  KernelEffects run();

private:
  void noteAccess(Instruction &I, Value *Ptr, ModRefInfo How);
  void noteSharedAccess(Instruction &I, Value *Ptr);
  void noteCall(CallBase &Call);
  void visit(Instruction &I);

  Function &Kernel;
  KernelEffects Effects;
  SmallSetVector<Function *, 4> Reached;
  /// The pointers with an access that is no update.
  SmallPtrSet<const Value *, 8> Mixed;
};
} // namespace

void EffectFinder::noteAccess(Instruction &I, Value *Ptr, ModRefInfo How) {
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Ptr, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects) {
    const auto *Variable = dyn_cast<GlobalVariable>(Object);
    Effects.ReadsUploadedConstants |= Variable && Variable->isConstant() &&
                                      !Variable->hasDefinitiveInitializer();
    if (isa<AllocaInst, ConstantData>(Object) || isLocalVariable(Object) ||
        (Variable && Variable->isConstant()))
      continue;
    if (!Variable && !Effects.Pointers.contains(Object)) {
      Effects.UnknownReads |= isRefSet(How);
      Effects.UnknownWrites |= isModSet(How);
      continue;
    }
    PointerEffects &Through = Effects.Pointers[Object];
    Through.Read |= isRefSet(How);
    Through.Written |= isModSet(How);
    Through.Accesses.push_back({&I, Ptr, isModSet(How)});
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (Update && Objects.size() == 1 && I.getFunction() == &Kernel)
      Through.OnlyUpdates.push_back(Update);
    else
      Mixed.insert(Object);
  }
}

/// \p I is an atomic or volatile access.
void EffectFinder::noteSharedAccess(Instruction &I, Value *Ptr) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool Polls = isa<LoadInst, AtomicCmpXchgInst>(I) || !I.use_empty();
  Effects.Polls |= Polls && !isa_and_nonnull<AllocaInst>(getObject(Ptr));
  if (pointsIntoGroup(Ptr) ||
      getAtomicSyncScopeID(&I) == SyncScope::SingleThread)
    return;
  Effects.PollsOutside |= Polls;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Effects.OrdersWithoutSwaps |= isStrongerThanMonotonic(Load->getOrdering());
  else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
           Swap && !promisesOrder(*Swap))
    Effects.OrdersAccesses = true;
  else
    Effects.OrdersWithoutSwaps |= !Update || promisesOrder(*Update);
}

void EffectFinder::noteCall(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  auto *Hint = dyn_cast<IntrinsicInst>(&Call);
  if (getCalledMarker(&Call) || Call.onlyAccessesInaccessibleMemory() ||
      (Hint && Hint->isAssumeLikeIntrinsic()))
    return;
  StringRef Library =
      Callee && Callee->isDeclaration() ? Callee->getName() : "";
  if (Library == "malloc" || Library == "free")
    return;

  bool IsPrintf = Library == "printf";
  if (IsPrintf || (Call.onlyAccessesInaccessibleMemOrArgMem() &&
                   (Hint || Call.hasFnAttr(Attribute::NoSync)))) {
    for (Use &Arg : Call.args()) {
      if (!Arg->getType()->isPointerTy())
        continue;
      unsigned Index = Arg.getOperandNo();
      noteAccess(Call, Arg,
                 IsPrintf || Call.onlyReadsMemory(Index) ? ModRefInfo::Ref
                 : Call.onlyWritesMemory(Index)          ? ModRefInfo::Mod
                                                         : ModRefInfo::ModRef);
      if (Call.isVolatile())
        noteSharedAccess(Call, Arg);
    }
  } else if (Callee && !Callee->isDeclaration()) {
    Reached.insert(Callee);
    for (Use &Arg : Call.args())
      if (Call.isByValArgument(Arg.getOperandNo()))
        noteAccess(Call, Arg, ModRefInfo::Ref);
  } else {
    Effects.UnknownReads = Effects.UnknownWrites = true;
    Effects.UnknownCalls |= isUnknownCall(Call);
  }
}

static bool callsOut(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || getCalledMarker(Call) || Call->onlyAccessesArgMemory())
    return false;
  const Function *Callee = Call->getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    return Call->doesNotReturn() ||
           is_contained({Intrinsic::debugtrap, Intrinsic::readcyclecounter,
                         Intrinsic::readsteadycounter},
                        Callee->getIntrinsicID());
  return Callee ? Callee->isDeclaration() : Call->isInlineAsm();
}

void EffectFinder::visit(Instruction &I) {
  Effects.CallsOut |= callsOut(I);
  Effects.Synchronizes |= synchronizes(I);
  if (!I.mayReadOrWriteMemory())
    return;
  if (auto *Call = dyn_cast<CallBase>(&I))
    return noteCall(*Call);
  if (auto *Fence = dyn_cast<FenceInst>(&I)) {
    Effects.OrdersWithoutSwaps |=
        Fence->getSyncScopeID() != SyncScope::SingleThread;
    return;
  }
  Value *Ptr = I.getOperand(isa<StoreInst>(I) ? 1 : 0);
  noteAccess(I, Ptr,
             isa<LoadInst>(I)    ? ModRefInfo::Ref
             : isa<StoreInst>(I) ? ModRefInfo::Mod
                                 : ModRefInfo::ModRef);
  if (I.isAtomic() || I.isVolatile())
    noteSharedAccess(I, Ptr);
}

static bool escapes(const Argument &Param) {
  return capturesAnything(PointerMayBeCaptured(
      &Param, /*ReturnCaptures=*/true, CaptureComponents::Provenance,
      capturesAnything, /*MaxUsesToExplore=*/UINT_MAX));
}

KernelEffects EffectFinder::run() {
  for (Argument &Param : Kernel.args())
    if (Param.getType()->isPointerTy())
      Effects.Pointers[&Param].Escapes = escapes(Param);
  Reached.insert(&Kernel);
  for (unsigned Next = 0; Next != Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next]))
      visit(I);

  for (auto &[Pointer, Through] : Effects.Pointers)
    if (Mixed.contains(Pointer) || Through.Escapes)
      Through.OnlyUpdates.clear();
  if (Effects.UnknownCalls)
    Effects.Polls = Effects.PollsOutside = Effects.OrdersWithoutSwaps = true;
  Effects.OrdersAccesses |= Effects.OrdersWithoutSwaps;
  Effects.MayWait = Effects.Polls && mayWaitForOtherItems(Kernel);
  return std::move(Effects);
}

KernelEffects weft::findEffects(Function &Kernel) {
  return EffectFinder(Kernel).run();
}

bool KernelEffects::isNeverWritten(const Argument &Param) const {
  const auto *Found = Pointers.find(&Param);
  return Found != Pointers.end() && !Found->second.Written &&
         !Found->second.Escapes && !UnknownWrites &&
         none_of(Pointers, [](const auto &Entry) {
           return isa<GlobalVariable>(Entry.first) && Entry.second.Written;
         });
}

bool KernelEffects::usesOnlyParameters() const {
  return !UnknownReads && !UnknownWrites &&
         all_of(make_first_range(Pointers), IsaPred<Argument>);
}

static void
printFlags(raw_ostream &OS,
           std::initializer_list<std::pair<bool, StringRef>> Flags) {
  SmallVector<StringRef> Names;
  for (auto [Holds, Name] : Flags)
    if (Holds)
      Names.push_back(Name);
  OS << ": " << (Names.empty() ? "nothing" : join(Names, ", ")) << "\n";
}

void KernelEffects::print(raw_ostream &OS) const {
  for (const auto &[Pointer, Through] : Pointers) {
    Pointer->printAsOperand(OS, /*PrintType=*/false);
    bool IsUpdated = !Through.OnlyUpdates.empty();
    printFlags(OS, {{IsUpdated, "only updated"},
                    {Through.Read && !IsUpdated, "read"},
                    {Through.Written && !IsUpdated, "written"},
                    {Through.Escapes, "escapes"}});
  }
  printFlags(OS << "kernel", {{UnknownReads, "unknown reads"},
                              {UnknownWrites, "unknown writes"},
                              {UnknownCalls, "unknown calls"},
                              {Synchronizes, "synchronizes"},
                              {Polls && !PollsOutside, "polls in its group"},
                              {PollsOutside, "polls"},
                              {OrdersAccesses, "orders accesses"},
                              {MayWait, "may wait"}});
}
