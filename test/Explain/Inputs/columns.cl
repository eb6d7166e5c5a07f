kernel void columns(global float *out, global const float *in) {
  int i = get_global_id(0);
  float x = in[64 * i];
  if (x > 0)
    out[i] = x;
}

kernel void other(global float *out) { out[get_global_id(0)] = 1; }
