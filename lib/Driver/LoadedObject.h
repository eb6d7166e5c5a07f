//===- LoadedObject.h - Machine code in this process ------------*- C++ -*-===//

#ifndef WEFT_LIB_DRIVER_LOADEDOBJECT_H
#define WEFT_LIB_DRIVER_LOADEDOBJECT_H

#include "llvm/Support/Error.h"
#include <memory>

namespace llvm::orc {
class JITDylib;
} // namespace llvm::orc

namespace weft {

/// An object file that ORC links into this process, and unloads with this.
class LoadedObject {
public:
  /// Undefined symbols are found in \p Imports, if given, and then in the
  /// process. \p Imports must outlive the result. A \p Debuggable object is
  /// made known to gdb.
  static llvm::Expected<std::unique_ptr<LoadedObject>>
  load(llvm::StringRef Object, const LoadedObject *Imports, bool Debuggable);

  LoadedObject(const LoadedObject &) = delete;
  ~LoadedObject();

  llvm::Expected<void *> lookup(llvm::StringRef Symbol) const;

private:
  explicit LoadedObject(llvm::orc::JITDylib &Dylib) : Dylib(Dylib) {}

  llvm::orc::JITDylib &Dylib;
};

} // namespace weft

#endif // WEFT_LIB_DRIVER_LOADEDOBJECT_H
