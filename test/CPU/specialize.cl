// RUN: %avx512-ir %s -o %t.ll

// With the launch known there is one variant, whose sizes are constants.
// RUN: %weft-opt -S -passes='%specialize<local=64>,weft-simplify' %t.ll | FileCheck %s --check-prefix=KNOWN
// KNOWN: define {{.*}} @sizes(
// KNOWN: store i64 64,
// KNOWN: store i64 0,
// KNOWN-NOT: define

// Otherwise a fast variant assumes no offset, and a fallback does not.
// RUN: %weft-opt -S -passes=weft-normalize,weft-specialize,weft-simplify %t.ll | FileCheck %s --check-prefix=ANY
// ANY: define {{.*}} @sizes
// ANY: store i64 0,
// ANY: define {{.*}} @sizes
// ANY: call {{.*}} @weft.global_offset
// ANY-NOT: define

kernel void sizes(global ulong *size, global ulong *offset) {
  size[get_global_id(0)] = get_local_size(0);
  offset[get_global_id(0)] = get_global_offset(0);
}
