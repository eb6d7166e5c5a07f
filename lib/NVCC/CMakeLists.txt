weft_add_library(WeftNVCC
  AccessTypes.cpp Batches.cpp BlockSizes.cpp Build.cpp Commands.cpp
  DeviceCode.cpp Emission.cpp ForeignObjects.cpp HostCode.cpp Objects.cpp
  Overwrites.cpp Parts.cpp Registration.cpp Supervision.cpp TextureReads.cpp
  LINK WeftDriver)

# OpenMP in the host code of a .cu file is optional.
execute_process(COMMAND gcc -print-file-name=include
                OUTPUT_VARIABLE gcc_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(WEFT_OPENMP_LIBRARY NAMES libomp.so.5)
find_path(WEFT_OPENMP_HEADERS omp.h HINTS ${gcc_headers})
set_source_files_properties(Commands.cpp PROPERTIES COMPILE_DEFINITIONS
  "WEFT_OPENMP_LIBRARY=\"$<$<BOOL:${WEFT_OPENMP_LIBRARY}>:${WEFT_OPENMP_LIBRARY}>\";WEFT_OPENMP_HEADERS=\"${WEFT_OPENMP_HEADERS}\"")
