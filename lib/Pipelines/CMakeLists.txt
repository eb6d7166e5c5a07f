weft_add_library(WeftPipelines
  CPUPipeline.cpp
  PTXPipeline.cpp
  Pipelines.cpp
  Printers.cpp
  LINK WeftCheck WeftCPULate WeftGPUNVVM WeftNormalize)
