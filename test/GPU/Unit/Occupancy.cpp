// Compares the runtime's occupancy with the driver's, for every kernel of the
// files in the folder $WEFT_TEST_KERNELS.

#include "OnGpu.h"
#include "cuda/Module.h"

#include <dlfcn.h>
#include <fstream>
#include <glob.h>

using namespace weft::rt::cuda;
using Occupancy = OnGpu;

static void compare(KernelCache &Cache, const weft_gpu_code &Code) {
  const Gpu &Device = *Cache.Device;
  static auto *Ask = reinterpret_cast<Result (*)(int *, Function, int, size_t)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW),
            "cuOccupancyMaxActiveBlocksPerMultiprocessor"));
  std::shared_ptr<Kernel> Loaded = Cache.get(Code);
  ContextScope Scope(Device.Primary);
  int Most = 0;
  WEFT_CUDA(cuFuncGetAttribute, &Most, FunctionAttribute::MaxThreads,
            Loaded->handle());
  for (int Threads : {1, 32, 33, 64, 96, 128, 200, 256, 384, 512, 640, 1024})
    for (size_t Shared : {0, 1, 2048, 7000, 20000, 50000}) {
      if (Threads > Most)
        continue;
      int Blocks = 0;
      check(Ask(&Blocks, Loaded->handle(), Threads, Shared), "the occupancy");
      EXPECT_EQ(Loaded->residentBlocks(Threads, Shared),
                Blocks * Device.Info.compute_units)
          << Code.entry << " on " << Threads << " threads with " << Shared
          << " bytes";
    }
}

TEST_F(Occupancy, AgreesWithTheDriver) {
  const char *Folder = getenv("WEFT_TEST_KERNELS");
  ASSERT_TRUE(Folder);
  glob_t Files;
  ASSERT_EQ(glob((std::string(Folder) + "/*.cl").c_str(), 0, nullptr, &Files),
            0);
  KernelCache Cache(std::make_shared<Gpu>(0, *Info));
  for (const char *Path : std::span(Files.gl_pathv, Files.gl_pathc)) {
    std::ifstream File(Path);
    weft_program *Program =
        build({std::istreambuf_iterator<char>(File), {}}, "grid-stride");
    ASSERT_GT(weft_program_kernel_count(Program), 0u) << Path;
    for (size_t I = 0; I < weft_program_kernel_count(Program); ++I) {
      const weft_kernel *K = weft_program_kernel(Program, I);
      weft_geometry Geometry = {2,  0,           {4096, 4096, 1},
                                {}, {32, 32, 1}, {128, 128, 1}};
      std::vector<char> Args(K->args_size, 1);
      weft_code_request Request = {&Geometry, Args.data(), 0, 0,
                                   Info->gpu_arch};
      char Message[256];
      const weft_kernel *Code =
          K->specialize(K, &Request, Message, sizeof(Message));
      ASSERT_TRUE(Code) << Message;
      compare(Cache, *Code->gpu);
    }
  }
  globfree(&Files);
}
