weft_add_library(WeftJIT
  Executable.cpp
  GPUVariants.cpp
  Isolation.cpp
  LoadedObject.cpp
  ObjectMemory.cpp
  Variants.cpp
  LINK WeftCodegen)
# The last two must release their locks when std::bad_alloc passes through.
set_source_files_properties(Isolation.cpp Variants.cpp GPUVariants.cpp PROPERTIES
  COMPILE_OPTIONS -fexceptions SKIP_PRECOMPILE_HEADERS ON)
