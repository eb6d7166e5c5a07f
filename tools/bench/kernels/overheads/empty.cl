kernel void nothing(global int *out) {}
