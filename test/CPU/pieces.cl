// A large entry is cut into pieces of a bounded size, and a small one is not.

// DEFINE: %{lower} = %weft-opt -S -passes='weft-cpu<local=64;facts=usual>'
// RUN: %avx512-ir %s -DALL='TEN(1)' | %{lower} | not grep 'entry.piece'
// RUN: %avx512-ir %s -DALL='THOUSAND' -g | %{lower} > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: awk '/^define/ { n = 0 } /^  / && ++n > 3000 { exit 1 }' %t.ll

// CHECK: define {{.*}} @chain.entry(
// CHECK: call {{.*}} @chain.arena_size(
// CHECK: call i32 @chain.entry.piece2(

#define ONE(n) h = h * (2 * (n) + 1) + p[i + 64 * ((n) % 7)], p[i + 64 * ((n) % 5)] ^= h >> 3;
#define FIVE(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3) ONE(n + 4)
#define TEN(n) FIVE(n) FIVE(n + 5)
#define FIFTY(n) TEN(n) TEN(n + 10) TEN(n + 20) TEN(n + 30) TEN(n + 40)
#define QUARTER(n) FIFTY(n) FIFTY(n + 50) FIFTY(n + 100) FIFTY(n + 150) FIFTY(n + 200)
#define THOUSAND QUARTER(0) QUARTER(250) QUARTER(500) QUARTER(750)

kernel void chain(global uint *p) {
  uint i = get_global_id(0), h = i;
  ALL
}
