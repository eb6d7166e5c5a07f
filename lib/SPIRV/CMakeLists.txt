find_package(SPIRV-Tools REQUIRED)
find_path(WEFT_SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)

# The names of OpenCL.std's instructions, as the cases of a switch.
file(READ ${WEFT_SPIRV_HEADERS}/spirv/unified1/extinst.opencl.std.100.grammar.json grammar)
set(entry "\"opname\" *: *(\"[a-z0-9_]+\"),[ \n]*\"opcode\" *: *([0-9]+)")
string(REGEX MATCHALL "${entry}" entries "${grammar}")
string(REGEX REPLACE "${entry};?" "case \\2: return \\1;\n" cases "${entries}")
file(CONFIGURE OUTPUT OpenCLNames.inc CONTENT "${cases}")

add_library(WeftSPIRVTools INTERFACE)
target_include_directories(WeftSPIRVTools SYSTEM INTERFACE ${WEFT_SPIRV_HEADERS}
                           ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(WeftSPIRVTools INTERFACE SPIRV-Tools-static)

weft_add_library(WeftSPIRV
  Annotations.cpp
  Arithmetic.cpp
  Atomics.cpp
  Binary.cpp
  BuiltInVariables.cpp
  BuiltinCalls.cpp
  Composites.cpp
  Constants.cpp
  ControlFlow.cpp
  Conversions.cpp
  Extended.cpp
  Functions.cpp
  Groups.cpp
  Images.cpp
  Kernels.cpp
  Lines.cpp
  Memory.cpp
  Pointees.cpp
  Preamble.cpp
  Reader.cpp
  Types.cpp
  Validation.cpp)
target_link_libraries(WeftSPIRV PRIVATE WeftSPIRVTools)
