// A kernel with barriers is mapped block by block.
// RUN: %ptx %s %usual --local 64 --mapping direct | FileCheck %s --check-prefix=DIRECT
// RUN: %ptx %s %usual --local 64 --mapping grid-stride | FileCheck %s --check-prefix=LOOP
// RUN: %ptx %s %usual --local 64 --mapping chunked | FileCheck %s --check-prefix=LOOP
// RUN: %ptx %s %usual --local 64 --mapping hybrid | FileCheck %s --check-prefix=LOOP

// DIRECT-NOT: busy
// DIRECT: .entry reverse(
// DIRECT: .reqntid 64, 1, 1
// DIRECT: bar.sync
// DIRECT-NOT: bar.sync
// The hardware counts a thread that has exited as arrived.
// DIRECT: .entry returns_early(
// DIRECT-NOT: busy
// DIRECT: barrier.sync

// A second barrier keeps the next group off the tile.
// LOOP: .entry reverse(
// LOOP-NOT: busy
// LOOP-COUNT-2: bar.sync
// LOOP: .entry returns_early(
// LOOP: .shared {{.*}}busy

kernel void reverse(global int *data) {
  local int tile[64];
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[63 - get_local_id(0)];
}

kernel void returns_early(global int *data, int n) {
  if (get_local_id(0) >= n)
    return;
  int next = data[get_global_id(0) + 1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] = next;
}
