/// \file
/// clGetDeviceInfo. It never loads the compiler.

#include "Device.h"
#include "Entry.h"
#include "Platform.h"
#include "Queue.h"
#include "weft/compiler.h"

namespace weft::icd {

static std::string extensionsOf(const Device &D) {
  std::string Names = WEFT_OPENCL_C_EXTENSIONS " " WEFT_API_EXTENSIONS;
  return D.isCPU() ? Names + " cl_intel_unified_shared_memory" : Names;
}

static constexpr cl_name_version SPIRVVersions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"}};

static constexpr cl_name_version LanguageVersions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};

static constexpr cl_device_fp_config FloatingPoint =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;

static constexpr cl_device_atomic_capabilities Atomics =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

static constexpr cl_device_unified_shared_memory_capabilities_intel
    UnifiedAccess = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                    CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                    CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                    CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;

static cl_uint pciVendor(std::string_view Vendor) {
  static constexpr std::pair<std::string_view, cl_uint> Known[] = {
      {"AMD", 0x1022}, {"Intel", 0x8086}, {"NVIDIA", 0x10de}, {"ARM", 0x13b5}};
  for (auto [Name, Id] : Known)
    if (Vendor.find(Name) != Vendor.npos)
      return Id;
  return 0;
}

static std::vector<cl_name_version> languageFeatures(const Device &D) {
  auto Features = withVersion(WEFT_OPENCL_C_FEATURES, Platform::Version);
  if (!D.isCPU())
    std::erase_if(Features, [](const cl_name_version &Feature) {
      return std::string_view(Feature.name) == WEFT_OPENCL_C_CPU_FEATURE;
    });
  return Features;
}

static void getDeviceInfo(Answer Out, cl_device_id Handle,
                          cl_device_info Name) {
  const Device &D = Device::from(Handle);
  const weft_device_info &Info = D.Info;

  switch (Name) {
  // Identity.
  case CL_DEVICE_TYPE:
    return Out.value<cl_device_type>(D.isCPU() ? CL_DEVICE_TYPE_CPU
                                               : CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_NAME:
    return Out.text(Info.name);
  case CL_DEVICE_VENDOR:
    // Given the hardware's vendor, programs use that vendor's compiler options
    // and inline assembly.
    return Out.text(Platform::Vendor);
  case CL_DEVICE_VENDOR_ID:
    return Out.value<cl_uint>(pciVendor(Info.vendor));
  case CL_DEVICE_PLATFORM:
    return Out.value<cl_platform_id>(&Platform::get());
  case CL_DEVICE_PROFILE:
    return Out.text(Platform::Profile);
  case CL_DEVICE_VERSION:
    return Out.text(Platform::versionText());
  case CL_DEVICE_NUMERIC_VERSION:
    return Out.value<cl_version>(Platform::Version);
  case CL_DRIVER_VERSION:
    return Out.text(weft_version());
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
    return Out.text("v0000-01-01-00"); // The well-formed way to say none.
  case CL_DEVICE_REFERENCE_COUNT:
    return Out.value<cl_uint>(1);

  // Language.
  case CL_DEVICE_OPENCL_C_VERSION:
    return Out.text("OpenCL C 1.2 Weft");
  case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
    return Out.value<cl_version>(CL_MAKE_VERSION(1, 2, 0));
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return Out.list(LanguageVersions);
  case CL_DEVICE_OPENCL_C_FEATURES:
    return Out.list(languageFeatures(D));
  case CL_DEVICE_EXTENSIONS:
    return Out.text(extensionsOf(D));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION:
    return Out.list(withVersion(extensionsOf(D), CL_MAKE_VERSION(1, 0, 0)));
  case CL_DEVICE_IL_VERSION:
    return Out.text("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4");
  case CL_DEVICE_ILS_WITH_VERSION:
    return Out.list(SPIRVVersions);
  case CL_DEVICE_HALF_FP_CONFIG:
    return Out.value<cl_device_fp_config>(FloatingPoint);
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return Out.value<cl_device_fp_config>(FloatingPoint |
                                          CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    // cl_khr_fp64 requires the directed modes, which conversions have.
    return Out.value<cl_device_fp_config>(FloatingPoint | CL_FP_ROUND_TO_ZERO |
                                          CL_FP_ROUND_TO_INF);
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    return Out.value<cl_device_atomic_capabilities>(Atomics);
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return Out.value<cl_device_atomic_capabilities>(
        Atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
  case CL_DEVICE_PRINTF_BUFFER_SIZE:
    return Out.value<size_t>(1 << 20);
  case CL_DEVICE_AVAILABLE:
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_LINKER_AVAILABLE:
  case CL_DEVICE_ENDIAN_LITTLE:
  case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return Out.value<cl_bool>(CL_TRUE);

  // Execution.
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return Out.value<cl_uint>(Info.compute_units);
  case CL_DEVICE_MAX_CLOCK_FREQUENCY:
    return Out.value<cl_uint>(Info.clock_mhz);
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
    return Out.value<cl_uint>(3);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
    const size_t Sizes[] = {Info.max_local_size[0], Info.max_local_size[1],
                            Info.max_local_size[2]};
    return Out.list(Sizes);
  }
  case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    return Out.value<size_t>(Info.max_group_items);
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return Out.value<size_t>(D.lanes());
  case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    // On the CPU, -weft-width=1 makes each item a sub-group.
    return Out.value<cl_uint>(Info.max_group_items /
                              (D.isCPU() ? 1 : D.lanes()));
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return Out.list(D.isCPU() ? std::vector<size_t>{1, 2, 4, 8, 16, 32, 64}
                              : std::vector<size_t>{D.lanes()});
  case CL_DEVICE_EXECUTION_CAPABILITIES:
    return Out.value<cl_device_exec_capabilities>(
        CL_EXEC_KERNEL | (D.isCPU() ? CL_EXEC_NATIVE_KERNEL : 0));
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    return Out.value<cl_command_queue_properties>(Queue::SupportedFlags);
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
    return Out.value<size_t>(1);
  case CL_DEVICE_MAX_PARAMETER_SIZE:
    return Out.value<size_t>(2048);

  // Programs choose their vector types by these. Lanes come from work-items, as
  // on a GPU, so wider types would only cost registers and time to compile.
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    return Out.value<cl_uint>(1);

  // Memory.
  case CL_DEVICE_ADDRESS_BITS:
    return Out.value<cl_uint>(64);
  case CL_DEVICE_GLOBAL_MEM_SIZE:
    return Out.value<cl_ulong>(Info.memory_bytes);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    return Out.value<cl_ulong>(D.maxAllocation());
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
    return Out.value<cl_uint>(8 * Device::BaseAlignment);
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
    return Out.value<cl_uint>(Device::BaseAlignment);
  case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
    return Out.value<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
  case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
    return Out.value<cl_uint>(Info.cache_line_bytes);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
    return Out.value<cl_ulong>(Info.cache_bytes);
  case CL_DEVICE_LOCAL_MEM_TYPE:
    return Out.value<cl_device_local_mem_type>(D.isCPU() ? CL_GLOBAL
                                                         : CL_LOCAL);
  case CL_DEVICE_LOCAL_MEM_SIZE:
    return Out.value<cl_ulong>(Info.max_local_bytes);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    return Out.value<cl_ulong>(16 << 20);
  case CL_DEVICE_MAX_CONSTANT_ARGS:
    return Out.value<cl_uint>(64);
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return Out.value<size_t>(D.isCPU() ? 1 << 20 : 0);
  case CL_DEVICE_HOST_UNIFIED_MEMORY:
    return Out.value<cl_bool>(D.isCPU());
  case CL_DEVICE_SVM_CAPABILITIES:
    return Out.value<cl_device_svm_capabilities>(
        D.isCPU() ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                        CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS
                  : 0);
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
    return Out.value<cl_device_unified_shared_memory_capabilities_intel>(
        D.isCPU() ? UnifiedAccess : 0);
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
    return Out.value<cl_uint>(0); // Natural alignment.
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    return Out.value<cl_bool>(CL_TRUE);

  // Images.
  case CL_DEVICE_IMAGE_SUPPORT:
    return Out.value<cl_bool>(CL_TRUE);
  case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    return Out.value<cl_uint>(128);
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
  case CL_DEVICE_MAX_SAMPLERS:
    return Out.value<cl_uint>(64);
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    return Out.value<cl_uint>(1); // In pixels.
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    return Out.value<size_t>(Device::MaxImageSide);
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH:
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    return Out.value<size_t>(Device::MaxVolumeSide);
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    return Out.value<size_t>(D.maxBufferPixels());

  // What is absent.
  case CL_DEVICE_PIPE_SUPPORT:
  case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    return Out.value<cl_bool>(CL_FALSE);
  case CL_DEVICE_MAX_PIPE_ARGS:
  case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
  case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
  case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
  case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
  case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    return Out.value<cl_uint>(0);
  case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
  case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    return Out.value<cl_bitfield>(0);
  case CL_DEVICE_PARTITION_PROPERTIES:
    return Out.value<cl_device_partition_property>(0);
  case CL_DEVICE_PARENT_DEVICE:
    return Out.value<cl_device_id>(nullptr);
  case CL_DEVICE_BUILT_IN_KERNELS:
    return Out.text("");
  case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
  case CL_DEVICE_PARTITION_TYPE:
    return Out.nothing();
  default:
    fail(CL_INVALID_VALUE);
  }
}

void addDeviceInfoEntries(cl_icd_dispatch &Table) {
  Table.clGetDeviceInfo = entry<getDeviceInfo>;
}

} // namespace weft::icd
