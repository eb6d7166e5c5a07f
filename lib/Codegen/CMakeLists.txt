weft_add_library(WeftCodegen
  Backend.cpp
  Embedding.cpp
  Extraction.cpp
  KernelLimits.cpp
  LINK WeftFrontend)
