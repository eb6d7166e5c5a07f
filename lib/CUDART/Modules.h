//===- Modules.h - Programs and libraries with device code ------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_MODULES_H
#define WEFT_LIB_CUDART_MODULES_H

namespace weft::cuda {

/// Gives the variables of all device code their initial values, except the
/// managed ones, which a GPU leaves alone too.
void resetVariables();

/// Call it for all work. A library that is closed waits for its work, but a
/// process that exits must not.
void watchForExit();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_MODULES_H
