//===- StaticObjects.cpp - Keeps the compiler whole during exit() ---------===//
//
// A program may build and launch kernels from its exit handlers, or on a thread
// that runs on meanwhile. Handlers that it registered before this library was
// loaded run after the destructors of the library's statics, LLVM's among them.
// The library is never unloaded, so the linker sends their registrations here.
//
//===----------------------------------------------------------------------===//

extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *) {
  return 0;
}
