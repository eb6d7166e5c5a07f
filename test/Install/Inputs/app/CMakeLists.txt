cmake_minimum_required(VERSION 3.20)
project(App C)

find_package(Weft 0.1 REQUIRED)
add_executable(app main.c)
weft_add_kernels(app square.cl)

add_library(kernels_alone STATIC)
weft_add_kernels(kernels_alone square.cl)
