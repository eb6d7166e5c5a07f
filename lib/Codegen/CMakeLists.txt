weft_add_library(WeftCodegen
  Backend.cpp
  Embedding.cpp
  Extraction.cpp
  Fusion.cpp
  KernelLimits.cpp
  LINK WeftFrontend)
