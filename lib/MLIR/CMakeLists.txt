if(WEFT_BUILD_MLIR)
  find_path(MLIR_INCLUDE_DIR mlir/Pass/Pass.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
  foreach(name MLIR mlir_runner_utils mlir_c_runner_utils)
    find_library(${name}_LIBRARY ${name} PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  endforeach()
endif()
if(NOT (WEFT_BUILD_MLIR AND MLIR_INCLUDE_DIR AND MLIR_LIBRARY))
  message(STATUS "Leaving out the MLIR plugin")
  return()
endif()

# Symbols stay visible, since MLIR tells its types apart by their addresses.
add_library(WeftMLIR MODULE Assertions.cpp EmbedKernels.cpp ExpandOps.cpp Extents.cpp
            LowerCollectives.cpp Plugin.cpp PrepareGPU.cpp SubgroupCalls.cpp)
set_target_properties(WeftMLIR PROPERTIES PREFIX "")
set_source_files_properties(Plugin.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(WeftMLIR PRIVATE WeftCompiler WeftTransforms ${MLIR_LIBRARY})

# MLIR's own support libraries come along, for `vector.print`, `memref.copy` and
# printMemrefF32, so that mlir-runner needs to be given only this one.
add_library(weft-mlir-runtime SHARED Runtime.cpp Tokens.cpp)
set_target_properties(weft-mlir-runtime PROPERTIES CXX_VISIBILITY_PRESET hidden
                      INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(weft-mlir-runtime PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_options(weft-mlir-runtime PRIVATE LINKER:--no-as-needed)
target_link_libraries(weft-mlir-runtime PRIVATE WeftCompiler weftrt
                      ${mlir_runner_utils_LIBRARY} ${mlir_c_runner_utils_LIBRARY})

install(TARGETS WeftMLIR weft-mlir-runtime LIBRARY DESTINATION lib)
