// stored.v1.o is this file as version 1 of the descriptor has it. It was made by
// `weft compile --cpu x86-64`, and must never be made again.

kernel void stored(global int *out, constant int *in, local int *passed, short2 scale) {
  local int declared[4];
  int l = get_local_id(0), g = get_global_id(0) - get_global_offset(0);
  int kept = in[g];
  declared[l] = kept * scale.x;
  passed[l] = get_global_id(0) * scale.y;
  barrier(CLK_LOCAL_MEM_FENCE);
  int other = get_local_size(0) - 1 - l;
  out[g] = declared[other] + passed[other] + kept;
}
