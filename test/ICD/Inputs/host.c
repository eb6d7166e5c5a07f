/* A small OpenCL program: host SOURCE ITEMS [LIBRARY]
 *
 * Opens LIBRARY into the global scope, runs the kernel `k` of SOURCE on four
 * zeroed ints, and prints each step's status and when Weft's LLVM appears. */

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(const char *step, cl_int status) {
  /* LLVM may be linked into the compiler. */
  int llvm = dlopen("libLLVM.so.22.1", RTLD_LAZY | RTLD_NOLOAD) ||
             dlopen("libweft-compiler.so.0", RTLD_LAZY | RTLD_NOLOAD);
  printf("%s: %d, %s LLVM\n", step, status, llvm ? "with" : "without");
}

int main(int argc, char **argv) {
  if (argc > 3 && !dlopen(argv[3], RTLD_NOW | RTLD_GLOBAL))
    return 2;
  cl_device_id device;
  cl_int status;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue =
      clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  int data[4] = {0};
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof(data), data, NULL);
  const char *source = argv[1];
  cl_program program =
      clCreateProgramWithSource(context, 1, &source, NULL, &status);
  report("create", status);
  status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  report("build", status);
  if (status)
    return 0;

  size_t size;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL);
  char *binary = malloc(size);
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL);
  printf("checked binary: %s\n",
         memmem(binary, size, "-weft-check", 11) ? "yes" : "no");
  free(binary);

  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  size_t items = strtoul(argv[2], NULL, 10);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
  report("finish", clFinish(queue));
  printf("data: %d %d %d %d\n", data[0], data[1], data[2], data[3]);
  printf("global compiler: %s\n",
         dlsym(RTLD_DEFAULT, "weft_program_build") ? "yes" : "no");
}
