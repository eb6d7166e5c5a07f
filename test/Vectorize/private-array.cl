// An array that lives in the first region alone is laid out by lane. If each
// item allocated its own, a large launch would overflow the stack.
// RUN: weft compile %s --width 8 --local 64 --emit ir -o - | FileCheck %s --implicit-check-not=alloca
// CHECK: store <8 x i32>

kernel void private_array(global int *data, int n) {
  int row[100], i = get_global_id(0);
  for (int k = 0; k < n; ++k)
    row[k] = data[i] * k;
  data[i] = row[n / 2];
}
