weft_add_library(WeftNormalize
  AddressSpaces.cpp
  Calls.cpp
  Divisions.cpp
  FormCheck.cpp
  Import.cpp
  Inlining.cpp
  MathCalls.cpp
  NVVM.cpp
  NoAlias.cpp
  Normalize.cpp
  Printf.cpp
  Signatures.cpp
  StructParameters.cpp
  ThreadIdioms.cpp
  Warps.cpp
  WorkItemFunctions.cpp
  LINK WeftBuiltins WeftIR)
