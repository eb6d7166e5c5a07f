add_executable(subgrid_pipeline subgrid_pipeline.cpp)
weft_add_kernels(subgrid_pipeline stages.cl OPTIONS --target cpu+ptx)
