//===- OpenMP.cpp - What Clang's host code needs and libomp may lack ------===//

/// Clang calls this after a loop with a dynamic schedule. It is for GPUs, and
/// an older libomp has no such function. A newer one comes first in a link.
extern "C" [[gnu::weak, gnu::visibility("default")]] void
// NOLINTNEXTLINE(*-identifier*)
__kmpc_dispatch_deinit(void * /*Location*/, int /*Thread*/) {}
