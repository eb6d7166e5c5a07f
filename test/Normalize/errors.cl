// RUN: %clang-cl spir64 -O0 -gline-tables-only -DRECURSION %s | not %weft-opt -passes=weft-normalize 2>&1 >/dev/null | FileCheck %s --check-prefix=RECURSION
// RUN: %clang-cl spir64 -O0 -gline-tables-only -DUNDEFINED %s | not %weft-opt -passes=weft-normalize 2>&1 >/dev/null | FileCheck %s --check-prefix=UNDEFINED
// RUN: %clang-cl spir64 -O0 -gline-tables-only -DIMAGE %s | not %weft-opt -passes=weft-normalize 2>&1 >/dev/null | FileCheck %s --check-prefix=IMAGE
// RUN: %clang-cl x86_64 -O0 -gline-tables-only -DASSEMBLY %s | not %weft-opt -passes=weft-normalize 2>&1 >/dev/null | FileCheck %s --check-prefix=ASSEMBLY
// RUN: %clang-cl spir -O0 -DASSEMBLY %s | not %weft-opt -passes=weft-normalize 2>&1 >/dev/null | FileCheck %s --check-prefix=NARROW

// What no kernel reaches may be anything.
// RUN: %clang-cl spir64 -O0 %s | %weft-opt -passes=weft-normalize -disable-output

int missing(int);
// RECURSION: errors.cl:[[#@LINE+1]]:{{.*}} does not allow the recursive call of 'descend'
int descend(int n) { return n ? descend(n - 1) + missing(n) : 0; }

kernel void k(global int *out) {
#if defined(RECURSION)
  *out = descend(*out);
#elif defined(UNDEFINED)
  // UNDEFINED: errors.cl:[[#@LINE+1]]:{{.*}} undefined function 'missing'
  *out = missing(*out);
#elif defined(ASSEMBLY)
  // ASSEMBLY: errors.cl:[[#@LINE+1]]:{{.*}} inline assembly, such as PTX, is not supported
  __asm__ volatile("nop");
#endif
}

#ifdef IMAGE
// IMAGE: errors.cl:[[#@LINE+1]]:{{.*}} parameter 'arg0' has type image2d_msaa_t, which is not supported
kernel void draw(read_only image2d_msaa_t picture) {}
#endif

// NARROW: only targets with 64-bit pointers are supported
