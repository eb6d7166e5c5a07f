# The habits of makefiles that were written for NVIDIA's toolkit.
CUDA_DIR ?= /usr/local/cuda
NVCC ?= $(CUDA_DIR)/bin/nvcc
NVCCFLAGS = -O3 -std=c++14 -m64 -ccbin g++ -I$(CUDA_DIR)/include -I. -D SCALE=3 \
	-gencode arch=compute_70,code=sm_70 -gencode=arch=compute_80,code=\"sm_80,compute_80\" \
	-Xcompiler -Wall,-fPIC --compiler-options '-Wextra -ftree-vectorize' \
	-Xptxas -v --ptxas-options=-v -maxrregcount=32 --use_fast_math -lineinfo

all: by-nvcc by-cc

kernels.o: kernels.cu
	$(NVCC) $(NVCCFLAGS) -MMD -c $<

by-nvcc: main.c kernels.o
	$(NVCC) $(NVCCFLAGS) -o $@ $^ -L$(CUDA_DIR)/lib64 -lcuda -lcudart -lm

by-cc: main.c kernels.o
	$(CC) -o $@ $^ -I$(CUDA_DIR)/include -L$(CUDA_DIR)/lib64 -lcudart
