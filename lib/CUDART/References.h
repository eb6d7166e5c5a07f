//===- References.h - Texture and surface references ------------*- C++ -*-===//
//
// The host's variable has a reference's settings, which a program may change at
// any time. The device's has the object that kernels use. A launch takes what
// is bound and set when it is made, even if it runs much later in a graph.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_REFERENCES_H
#define WEFT_LIB_CUDART_REFERENCES_H

#include "Operation.h"

namespace weft::cuda {

void addReference(const void *OnHost, cudaTextureObject_t *OnDevice);
void removeReference(const void *OnHost);

/// Makes \p Launch run with the bindings of this moment. If they differ from
/// those of the launch before it, the host then waits for all earlier work.
cudaError_t takeBindings(Command &Launch);

/// Unbinds all, after their variables were reset. No work may be using them.
void resetReferences();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_REFERENCES_H
