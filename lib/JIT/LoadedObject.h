//===- LoadedObject.h - Machine code in this process ------------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_LOADEDOBJECT_H
#define WEFT_LIB_JIT_LOADEDOBJECT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace weft {

class ObjectMemory;

/// An object file that is linked into this process, and unloaded with this.
/// Objects share no state, so one whose loading is abandoned harms no other.
class LoadedObject {
public:
  /// Undefined symbols are found in \p Imports, if given, and then in the
  /// process. \p Imports must outlive the result. A \p Debuggable object is
  /// made known to gdb. Call it within runIsolated.
  static llvm::Expected<std::unique_ptr<LoadedObject>>
  load(llvm::StringRef Object, const LoadedObject *Imports, bool Debuggable);

  LoadedObject(const LoadedObject &) = delete;
  ~LoadedObject();

  /// Null if the object does not define \p Symbol.
  void *lookup(llvm::StringRef Symbol) const { return Symbols.lookup(Symbol); }

private:
  LoadedObject();

  std::unique_ptr<ObjectMemory> Memory;
  llvm::StringMap<void *> Symbols;
  bool IsKnownToDebugger = false;
};

} // namespace weft

#endif // WEFT_LIB_JIT_LOADEDOBJECT_H
