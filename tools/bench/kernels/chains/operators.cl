// One kernel for each operator, as array libraries run an expression.
kernel void scale(global float *out, global const float *a, float k) {
  size_t i = get_global_id(0);
  out[i] = a[i] * k;
}

kernel void plus(global float *out, global const float *a, global const float *b) {
  size_t i = get_global_id(0);
  out[i] = a[i] + b[i];
}

kernel void times(global float *out, global const float *a, global const float *b) {
  size_t i = get_global_id(0);
  out[i] = a[i] * b[i];
}

kernel void positive(global float *a, int n) {
  int i = get_global_id(0);
  if (i < n)
    a[i] = fmax(a[i], 0);
}

// Every group reads what any group wrote.
kernel void take(global float *out, global const float *in, global const uint *from) {
  size_t i = get_global_id(0);
  out[i] = in[from[i]];
}
