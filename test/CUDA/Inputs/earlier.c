/* Registers its kernels as the first release's code does. With RUNTIME, it has
 * a runtime of its own too, as that release's libraries have. */

#ifdef RUNTIME
void weft_cuda_register_kernel(void) {}
void weft_cuda_register_variable(void) {}
#else
void weft_cuda_register_kernel(void);
#endif

__attribute__((constructor)) static void load(void) {
  weft_cuda_register_kernel();
}
