//===- Discovery.h - The one runtime of a process ---------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_DISCOVERY_H
#define WEFT_LIB_CUDART_DISCOVERY_H

namespace weft::cuda {

using AnyFunction = void (*)();

/// The function that is exported as \p Name, in this copy of the runtime. Null
/// if there is none.
extern "C" AnyFunction weft_cuda_find_own_function(const char *Name);

/// The same in the copy that the process uses, which must have it.
AnyFunction findFunction(const char *Name);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_DISCOVERY_H
