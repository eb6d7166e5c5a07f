//===- Signatures.cpp - What the source says of a kernel ------------------===//

#include "Signatures.h"
#include "CUDA/Warps.h"
#include "weft/image.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// Indexed by weft_scalar.
static constexpr StringLiteral ScalarNames[] = {
    "",     "char", "uchar", "short", "ushort", "int",
    "uint", "long", "ulong", "half",  "float",  "double"};

static weft_scalar getScalar(bool IsFloat, bool IsSigned, uint64_t Bits) {
  if (!isPowerOf2_64(Bits) || Bits > 64 || Bits < (IsFloat ? 16 : 8))
    return WEFT_SCALAR_OTHER;
  if (IsFloat)
    return weft_scalar(WEFT_SCALAR_F16 + Log2_64(Bits / 16));
  return weft_scalar(WEFT_SCALAR_I8 + 2 * Log2_64(Bits / 8) + !IsSigned);
}

/// Spells a scalar or vector type as OpenCL C does. Others give "".
static std::string spellType(Type *Ty, bool IsSigned) {
  // A bool takes up a byte of the argument block.
  unsigned Bits = Ty->isIntegerTy(1) ? 8 : Ty->getScalarSizeInBits();
  std::string Name(
      ScalarNames[getScalar(Ty->isFPOrFPVectorTy(), IsSigned, Bits)]);
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty); Vector && !Name.empty())
    Name += utostr(Vector->getNumElements());
  return Name;
}

/// Takes the element type from a name such as "uint", "float4*" or Clang's
/// "float __attribute__((ext_vector_type(4)))".
static void parseElementType(StringRef Name, Parameter &Param) {
  Name.consume_back("*");
  Name.consume_front("signed ");
  if (Name.consume_front("_Atomic("))
    Name.consume_back(")");
  StringRef Scalar = Name.take_while(isAlpha);
  Name = Name.drop_front(Scalar.size());
  if (Name.consume_front(" __attribute__((ext_vector_type("))
    Name.consume_back(")))");
  const StringLiteral *Found = find(ScalarNames, Scalar);
  if (Found != std::end(ScalarNames) &&
      (Name.empty() || to_integer(Name, Param.Components)))
    Param.Scalar = weft_scalar(Found - ScalarNames);
}

static StringRef findDebugName(const Function &F, unsigned Index) {
  auto Matches = [&](const DINode *Node) {
    const auto *Variable = dyn_cast<DILocalVariable>(Node);
    return Variable && Variable->getArg() == Index + 1 &&
           Variable->getScope() == F.getSubprogram();
  };
  if (!F.getSubprogram())
    return "";
  for (const DINode *Node : F.getSubprogram()->getRetainedNodes())
    if (Matches(Node))
      return cast<DILocalVariable>(Node)->getName();
  for (const Instruction &I : instructions(F))
    for (const DbgVariableRecord &R : filterDbgVars(I.getDbgRecordRange()))
      if (Matches(R.getVariable()))
        return R.getVariable()->getName();
  return "";
}

static std::string findName(const Argument &Arg) {
  StringRef Name = findDebugName(*Arg.getParent(), Arg.getArgNo());
  if (Name.empty())
    Name = Arg.getName();
  if (Name.empty() || isDigit(Name.front()))
    return "arg" + utostr(Arg.getArgNo());
  return Name.str();
}

//===----------------------------------------------------------------------===//
// OpenCL C
//===----------------------------------------------------------------------===//

static Metadata *getOperand(const Function &F, StringRef Kind, unsigned Index) {
  MDNode *Node = F.getMetadata(Kind);
  return Node && Index < Node->getNumOperands() ? Node->getOperand(Index).get()
                                                : nullptr;
}

static StringRef getString(const Function &F, StringRef Kind, unsigned Index) {
  auto *String = dyn_cast_or_null<MDString>(getOperand(F, Kind, Index));
  return String ? String->getString() : "";
}

static unsigned getNumber(const Function &F, StringRef Kind, unsigned Index) {
  auto *Number =
      mdconst::dyn_extract_or_null<ConstantInt>(getOperand(F, Kind, Index));
  return Number ? Number->getZExtValue() : 0;
}

/// The flags of an image of \p Type, or 0 if that is no image.
static unsigned getImageFlags(StringRef Type, StringRef Access) {
  unsigned Shape = StringSwitch<unsigned>(Type)
                       .Case("image1d_t", WEFT_IMAGE_1D)
                       .Case("image1d_buffer_t", WEFT_IMAGE_1D_BUFFER)
                       .Case("image1d_array_t", WEFT_IMAGE_1D_ARRAY)
                       .Cases({"image2d_t", "image2d_depth_t"}, WEFT_IMAGE_2D)
                       .Cases({"image2d_array_t", "image2d_array_depth_t"},
                              WEFT_IMAGE_2D_ARRAY)
                       .Case("image3d_t", WEFT_IMAGE_3D)
                       .Default(0);
  if (!Shape)
    return 0;
  return weft_image_type_to_flags(Shape) |
         (Access == "write_only" ? 0 : WEFT_PARAM_READ_IMAGE) |
         (Access.contains("write") ? WEFT_PARAM_WRITE_IMAGE : 0);
}

static Parameter readOpenCLParameter(const Argument &Arg) {
  const Function &F = *Arg.getParent();
  unsigned Index = Arg.getArgNo();
  Parameter Param;
  Param.Name = getString(F, "kernel_arg_name", Index);
  if (Param.Name.empty())
    Param.Name = findName(Arg);
  Param.TypeName = getString(F, "kernel_arg_type", Index);
  StringRef BaseType = getString(F, "kernel_arg_base_type", Index);
  parseElementType(BaseType, Param);
  Param.Flags =
      getImageFlags(BaseType, getString(F, "kernel_arg_access_qual", Index));
  if (BaseType == "sampler_t") {
    Param.Flags = WEFT_PARAM_SELECTOR;
    Param.Scalar = WEFT_SCALAR_U32;
  }

  // On every target this metadata numbers the spaces as SPIR and Weft do.
  Param.Kind = weft_param_kind(std::min<unsigned>(
      getNumber(F, "kernel_arg_addr_space", Index), WEFT_PARAM_LOCAL));

  StringRef Qualifiers = getString(F, "kernel_arg_type_qual", Index);
  if (Qualifiers.contains("const"))
    Param.Flags |= WEFT_PARAM_CONST;
  if (Qualifiers.contains("restrict"))
    Param.Flags |= WEFT_PARAM_RESTRICT;
  if (Qualifiers.contains("volatile"))
    Param.Flags |= WEFT_PARAM_VOLATILE;
  return Param;
}

static std::string spellAttributes(const Function &F) {
  SmallVector<std::string> Attributes;
  for (StringRef Kind : {"reqd_work_group_size", "work_group_size_hint",
                         "intel_reqd_sub_group_size"})
    if (MDNode *Node = F.getMetadata(Kind)) {
      auto Numbers =
          map_to_vector(seq(Node->getNumOperands()), [&](unsigned I) {
            return utostr(getNumber(F, Kind, I));
          });
      Attributes.push_back((Kind + "(" + join(Numbers, ",") + ")").str());
    }
  if (auto *Hint =
          dyn_cast_or_null<ValueAsMetadata>(getOperand(F, "vec_type_hint", 0)))
    Attributes.push_back(
        "vec_type_hint(" +
        spellType(Hint->getType(), getNumber(F, "vec_type_hint", 1)) + ")");
  return join(Attributes, " ");
}

static Signature readOpenCLSignature(const Function &F) {
  Signature Sig;
  Sig.Name = F.getName();
  Sig.Attributes = spellAttributes(F);
  if (StringRef Kind = "reqd_work_group_size"; F.hasMetadata(Kind))
    Sig.RequiredLocalSize = {getNumber(F, Kind, 0), getNumber(F, Kind, 1),
                             getNumber(F, Kind, 2)};
  Sig.SubGroupSize = getNumber(F, "intel_reqd_sub_group_size", 0);
  Sig.WholeGroups =
      F.getFnAttribute("uniform-work-group-size").getValueAsString() == "true";
  for (const Argument &Arg : F.args())
    Sig.Params.push_back(readOpenCLParameter(Arg));
  return Sig;
}

//===----------------------------------------------------------------------===//
// NVVM
//===----------------------------------------------------------------------===//

/// Looks through typedefs and qualifiers, and adds the latter to \p Flags.
static const DIType *stripSugar(const DIType *Ty, unsigned &Flags) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Ty)) {
    if (Ty->getTag() == dwarf::DW_TAG_const_type)
      Flags |= WEFT_PARAM_CONST;
    else if (Ty->getTag() == dwarf::DW_TAG_restrict_type)
      Flags |= WEFT_PARAM_RESTRICT;
    else if (Ty->getTag() == dwarf::DW_TAG_volatile_type)
      Flags |= WEFT_PARAM_VOLATILE;
    else if (Ty->getTag() != dwarf::DW_TAG_typedef)
      break;
    Ty = Derived->getBaseType();
  }
  return Ty;
}

static void readDebugType(const DIType *Ty, Parameter &Param) {
  unsigned OuterFlags = 0;
  Ty = stripSugar(Ty, OuterFlags);
  bool IsPointer = Param.Kind != WEFT_PARAM_VALUE;
  if (const auto *Pointer = dyn_cast_or_null<DIDerivedType>(Ty);
      Pointer && IsPointer) {
    Param.Flags = OuterFlags & WEFT_PARAM_RESTRICT;
    Ty = stripSugar(Pointer->getBaseType(), Param.Flags);
  }

  if (const auto *Basic = dyn_cast_or_null<DIBasicType>(Ty))
    Param.TypeName = ScalarNames[getScalar(
        Basic->getEncoding() == dwarf::DW_ATE_float,
        Basic->getSignedness() == DIBasicType::Signedness::Signed,
        Basic->getSizeInBits())];
  else
    Param.TypeName = Ty ? Ty->getName() : "void";
  // Unlike OpenCL's, CUDA's vectors of three are not padded: they are structs.
  if (!StringRef(Param.TypeName).ends_with("3"))
    parseElementType(Param.TypeName, Param);
  if (IsPointer)
    Param.TypeName += '*';
}

static Parameter readNVVMParameter(const Argument &Arg) {
  Parameter Param;
  Param.Name = findName(Arg);
  Param.Kind = getParamKind(Arg);

  // The list starts with the result, and line tables leave it empty.
  const Function &F = *Arg.getParent();
  if (DISubprogram *SP = F.getSubprogram();
      SP && SP->getType() &&
      SP->getType()->getTypeArray().size() == F.arg_size() + 1) {
    readDebugType(SP->getType()->getTypeArray()[Arg.getArgNo() + 1], Param);
    return Param;
  }
  Param.TypeName = Param.Kind == WEFT_PARAM_VALUE
                       ? spellType(Arg.getType(), !Arg.hasZExtAttr())
                       : "void*";
  parseElementType(Param.TypeName, Param);
  return Param;
}

static std::string getUnqualifiedName(const Function &F) {
  std::string Name = F.getName().str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()))
    return Name;
  std::unique_ptr<char, decltype(&std::free)> Base(
      Demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return Base ? Base.get() : Name;
}

/// A C++ kernel goes by its plain name unless another kernel shares that.
static std::string chooseNVVMName(const Function &F) {
  std::string Name = getUnqualifiedName(F);
  bool IsShared = any_of(*F.getParent(), [&](const Function &Other) {
    return &Other != &F && Other.getCallingConv() == F.getCallingConv() &&
           Other.getName().contains(Name) && getUnqualifiedName(Other) == Name;
  });
  return IsShared ? F.getName().str() : Name;
}

static Signature readNVVMSignature(const Function &F) {
  Signature Sig;
  Sig.Name = chooseNVVMName(F);
  Sig.IsCUDA = true;
  Sig.SubGroupSize = WarpSize;
  Sig.WholeGroups = true;
  Sig.LockStepVolatile = true;
  for (const Argument &Arg : F.args())
    Sig.Params.push_back(readNVVMParameter(Arg));
  return Sig;
}

bool weft::isOpenCLKernel(const Function &Kernel) {
  return Kernel.getCallingConv() == CallingConv::SPIR_KERNEL ||
         Kernel.hasMetadata("kernel_arg_addr_space");
}

Signature weft::readSourceSignature(Function &Kernel) {
  if (!isOpenCLKernel(Kernel))
    return readNVVMSignature(Kernel);
  return readOpenCLSignature(Kernel);
}
