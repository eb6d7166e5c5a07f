// That the arguments are disjoint says nothing of pointers held in memory.
// RUN: weft compile %s --target ptx --assume disjoint-buffers -o - | FileCheck %s

// CHECK-LABEL: .entry arguments(
// CHECK-NOT: ld.global
extern "C" __global__ void arguments(int *a, int *b) {
  struct {
    int *pointer;
  } own = {b};
  a[0] = 1;
  own.pointer[0] = 2;
  a[1] = a[0];
}

// CHECK-LABEL: .entry loaded(
// CHECK: st.{{.*}}, 2;
// CHECK: ld.global.b32
extern "C" __global__ void loaded(int *a, int **table) {
  a[0] = 1;
  table[0][0] = 2;
  a[1] = a[0];
}

// CHECK-LABEL: .entry seemingly_read_only(
// CHECK-NOT: .nc.b32
// CHECK: ld.global.b32
// CHECK-NOT: .nc.b32
extern "C" __global__ void seemingly_read_only(const int *a, int **table) {
  table[0][0] = 2;
  table[0][1] = a[0];
}

// The host may fill `data` while the kernel waits.
// CHECK-LABEL: .entry handed_over(
// CHECK-NOT: .nc
extern "C" __global__ void handed_over(int *out, const int *data,
                                       const volatile int *ready) {
  while (!*ready) {
  }
  __threadfence_system();
  *out = *data;
}
