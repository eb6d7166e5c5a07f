weft_add_library(WeftJIT
  CPUVariant.cpp
  Executable.cpp
  GPUVariant.cpp
  Isolation.cpp
  KernelCompiler.cpp
  LaunchObserver.cpp
  LoadedObject.cpp
  ObjectMemory.cpp
  VariantCache.cpp
  LINK WeftCodegen)
# The last two must release their locks when std::bad_alloc passes through.
set_source_files_properties(Isolation.cpp GPUVariant.cpp VariantCache.cpp PROPERTIES
  COMPILE_OPTIONS -fexceptions SKIP_PRECOMPILE_HEADERS ON)
