add_executable(vector_add vector_add.c)
weft_add_kernels(vector_add vector_add.cl)
