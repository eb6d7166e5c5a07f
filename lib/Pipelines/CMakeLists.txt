weft_add_library(WeftPipelines
  PassTable.cpp
  Pipelines.cpp
  Printers.cpp
  LINK WeftCheck WeftCPULate WeftGPUNVVM WeftNormalize)
