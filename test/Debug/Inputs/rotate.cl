typedef struct {
  int count;
  float weight;
} sample;

int scaled(int value, int factor) {
  int product = value * factor;
  return product + get_group_id(0);
}

kernel void rotate_left(global int *out, int factor) {
  local int tile[8];
  int l = get_local_id(0);
  int mine = scaled(get_global_id(0), factor);
  int pair[2] = {l, -l};
  sample record = {l + 1, 0.5f};
  tile[l] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  int next = tile[(l + 1) % 8];
  out[get_global_id(0)] = next + pair[1] + record.count;
}
