weft_add_library(WeftJIT
  Background.cpp
  CPUVariant.cpp
  Executable.cpp
  FusedChains.cpp
  GPUCode.cpp
  GPUVariant.cpp
  Isolation.cpp
  KernelCompiler.cpp
  LaunchObserver.cpp
  LaunchTuner.cpp
  LoadedObject.cpp
  MappingSearch.cpp
  ObjectMemory.cpp
  RangeTuner.cpp
  ThreadTrial.cpp
  Tournament.cpp
  VariantCache.cpp
  LINK WeftCodegen)
# These catch std::bad_alloc, or must release their locks when it passes through.
set_source_files_properties(
  CPUVariant.cpp FusedChains.cpp GPUCode.cpp GPUVariant.cpp Isolation.cpp
  LaunchTuner.cpp RangeTuner.cpp VariantCache.cpp PROPERTIES
  COMPILE_OPTIONS -fexceptions SKIP_PRECOMPILE_HEADERS ON)
