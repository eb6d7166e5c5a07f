cmake_minimum_required(VERSION 3.18)
project(Project LANGUAGES C CUDA)
find_package(CUDAToolkit 11 REQUIRED)

add_library(kernels STATIC kernels.cu)
set_target_properties(kernels PROPERTIES CUDA_STANDARD 14
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
add_executable(app main.c)
target_link_libraries(app kernels CUDA::cudart)
