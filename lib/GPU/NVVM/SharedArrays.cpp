//===- SharedArrays.cpp - Private arrays in shared memory -----------------===//
//
// An array that is indexed at run time lies in "local" memory, where each index
// that the lanes of a warp use is a cache line of its own, and each store goes
// through to the second cache. In shared memory, with word W of thread T at
// `W * threads + T`, any indices take one cycle.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/Map/Launcher.h"
#include "weft/GPU/NVVM/Passes.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace weft;
using NVPTXAS::ADDRESS_SPACE_SHARED;

static constexpr uint64_t WordBytes = 4;

/// Whether an access is within one word, or is of whole words.
static bool fitsWords(Instruction &Access) {
  Type *Ty = getLoadStoreType(&Access);
  uint64_t Bytes = Access.getDataLayout().getTypeStoreSize(Ty);
  if (Access.isAtomic() || Ty->isAggregateType() || Ty->isPtrOrPtrVectorTy() ||
      !Access.getDataLayout().typeSizeEqualsStoreSize(Ty))
    return false;
  return (Bytes % WordBytes == 0 || Bytes <= 2) &&
         getLoadStoreAlignment(&Access) >= std::min(Bytes, WordBytes);
}

/// Whether \p Fill sets a few whole words to a constant.
static bool fitsWords(const MemSetInst &Fill) {
  auto *Length = dyn_cast<ConstantInt>(Fill.getLength());
  return Length && Length->getZExtValue() % WordBytes == 0 &&
         isa<ConstantInt>(Fill.getValue()) &&
         Fill.getDestAlign().valueOrOne() >= WordBytes;
}

/// \p Array and all that uses it, each after its pointer. Empty if any of that
/// is more than arithmetic on the pointer and accesses through it.
static SmallVector<Instruction *> findUsers(AllocaInst &Array) {
  SmallSetVector<Instruction *, 32> Found;
  Found.insert(&Array);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows meanwhile.
  for (unsigned N = 0; N != Found.size(); ++N) {
    if (!Found[N]->getType()->isPointerTy())
      continue;
    for (User *U : Found[N]->users()) {
      auto *I = cast<Instruction>(U);
      auto *Fill = dyn_cast<MemSetInst>(I);
      if (isa<LoadInst, StoreInst>(I) ? !fitsWords(*I)
          : Fill                      ? !fitsWords(*Fill)
          : isa<GetElementPtrInst, AddrSpaceCastInst, PHINode>(I)
              ? !I->getType()->isPointerTy()
              : !I->isLifetimeStartOrEnd())
        return {};
      Found.insert(I);
    }
  }
  for (Instruction *I : Found)
    if (isa<PHINode>(I) && !all_of(I->operand_values(), [&](Value *V) {
          return Found.contains(dyn_cast<Instruction>(V));
        }))
      return {};
  return Found.takeVector();
}

namespace {
/// One thread's words, which lie `Threads` apart.
struct Column {
  Value *getAddress(IRBuilderBase &B, Value *Offset, Align Known) const {
    if (Known >= WordBytes)
      return B.CreatePtrAdd(Top, B.CreateMul(Offset, B.getInt32(Threads)));
    Value *Word = getAddress(B, B.CreateAnd(Offset, ~uint32_t(WordBytes - 1)),
                             Align(WordBytes));
    return B.CreatePtrAdd(Word, B.CreateAnd(Offset, WordBytes - 1));
  }
  Value *getWord(IRBuilderBase &B, Value *Offset, uint64_t Index) const {
    return B.CreatePtrAdd(getAddress(B, Offset, Align(WordBytes)),
                          B.getInt32(Index * WordBytes * Threads));
  }
  void moveAccess(IRBuilderBase &B, Instruction &Access, Value *Offset) const;

  Value *Top;
  unsigned Threads;
};
} // namespace

void Column::moveAccess(IRBuilderBase &B, Instruction &Access,
                        Value *Offset) const {
  Type *Ty = getLoadStoreType(&Access);
  uint64_t Bytes = Access.getDataLayout().getTypeStoreSize(Ty);
  auto *Store = dyn_cast<StoreInst>(&Access);
  if (Bytes <= WordBytes) {
    Value *Address = getAddress(B, Offset, getLoadStoreAlignment(&Access));
    if (Store)
      B.CreateAlignedStore(Store->getValueOperand(), Address, Align(Bytes));
    else
      Access.replaceAllUsesWith(B.CreateAlignedLoad(Ty, Address, Align(Bytes)));
    return;
  }
  auto *WordsTy = FixedVectorType::get(B.getInt32Ty(), Bytes / WordBytes);
  Value *Words = Store ? B.CreateBitCast(Store->getValueOperand(), WordsTy)
                       : PoisonValue::get(WordsTy);
  for (unsigned I : seq(WordsTy->getNumElements())) {
    Value *Address = getWord(B, Offset, I);
    if (Store)
      B.CreateStore(B.CreateExtractElement(Words, I), Address);
    else
      Words = B.CreateInsertElement(Words,
                                    B.CreateLoad(B.getInt32Ty(), Address), I);
  }
  if (!Store)
    Access.replaceAllUsesWith(B.CreateBitCast(Words, Ty));
}

static void moveArray(ArrayRef<Instruction *> Users, const Column &Own) {
  IRBuilder<> B(Users.front());
  // Each pointer's distance from the start of the array.
  DenseMap<Value *, Value *> Offsets = {{Users.front(), B.getInt32(0)}};
  for (Instruction *I : drop_begin(Users)) {
    B.SetInsertPoint(I);
    if (isa<PHINode>(I)) {
      Offsets[I] = B.CreatePHI(B.getInt32Ty(), I->getNumOperands());
    } else if (isa<AddrSpaceCastInst>(I)) {
      Offsets[I] = Offsets.lookup(I->getOperand(0));
    } else if (isa<GetElementPtrInst>(I)) {
      Value *Step = emitGEPOffset(&B, I->getDataLayout(), I, true);
      Offsets[I] = B.CreateAdd(Offsets.lookup(I->getOperand(0)),
                               B.CreateSExtOrTrunc(Step, B.getInt32Ty()));
    } else if (auto *Fill = dyn_cast<MemSetInst>(I)) {
      uint32_t Byte = cast<ConstantInt>(Fill->getValue())->getZExtValue();
      for (uint64_t W :
           seq(Fill->getLengthInBytes()->getZExtValue() / WordBytes))
        B.CreateStore(B.getInt32(Byte * 0x01010101),
                      Own.getWord(B, Offsets.lookup(Fill->getRawDest()), W));
    } else if (Value *Pointer = getLoadStorePointerOperand(I)) {
      Own.moveAccess(B, *I, Offsets.lookup(Pointer));
    }
  }
  for (Instruction *I : Users)
    if (auto *Phi = dyn_cast<PHINode>(I))
      for (auto [From, Pointer] : zip(Phi->blocks(), Phi->operand_values()))
        cast<PHINode>(Offsets[I])->addIncoming(Offsets[Pointer], From);
  for (Instruction *I : Users)
    I->dropAllReferences();
  for (Instruction *I : Users)
    I->eraseFromParent();
}

static Value *getThreadInBlock(IRBuilderBase &B, const Size3 &Block) {
  constexpr Intrinsic::ID Ids[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                   Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                   Intrinsic::nvvm_read_ptx_sreg_tid_z};
  Value *Thread = B.getInt32(0);
  for (unsigned Dim : {2, 1, 0})
    if (Block[Dim] > 1) {
      Thread = B.CreateMul(Thread, B.getInt32(Block[Dim]));
      Thread = B.CreateAdd(Thread, B.CreateIntrinsic(Ids[Dim], {}));
    }
  return Thread;
}

static void moveArrays(Function &Entry, const Size3 &Block, uint64_t Room) {
  Module &M = *Entry.getParent();
  unsigned Threads = getVolume(Block);
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : Entry.getEntryBlock())
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca())
      Arrays.push_back(Array);
  for (AllocaInst *Array : Arrays) {
    uint64_t Bytes =
        alignTo(*Array->getAllocationSize(M.getDataLayout()), WordBytes) *
        Threads;
    SmallVector<Instruction *> Users = findUsers(*Array);
    if (Bytes > Room || Users.empty())
      continue;
    Room -= Bytes;
    IRBuilder<> B(Array);
    Type *Ty = ArrayType::get(B.getInt32Ty(), Bytes / WordBytes);
    auto *Shared = new GlobalVariable(
        M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
        UndefValue::get(Ty), "weft_private", nullptr,
        GlobalValue::NotThreadLocal, ADDRESS_SPACE_SHARED);
    moveArray(Users,
              {B.CreateGEP(B.getInt32Ty(), Shared, getThreadInBlock(B, Block)),
               Threads});
  }
}

void weft::moveArraysToShared(Module &M) {
  // What PTX lets a kernel declare, less some for alignment.
  uint64_t Room = 47 << 10;
  for (GlobalVariable &GV : M.globals())
    if (GV.getAddressSpace() == ADDRESS_SPACE_SHARED)
      Room -= std::min<uint64_t>(
          Room, alignTo(M.getDataLayout().getTypeAllocSize(GV.getValueType()),
                        GV.getAlign().valueOrOne()));
  for (const Launcher &L : findLauncherComments(M.getModuleInlineAsm()))
    if (L.Block && !L.Task)
      moveArrays(*M.getFunction(L.Entry), *L.Block, Room);
}
