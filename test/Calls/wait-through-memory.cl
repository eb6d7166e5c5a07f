// What a loop polls may reach its test by way of a buffer.

// DEFINE: %{run} = timeout 120 weft run %s --global 4 --local 4 seen=zeros:4 turn=zeros:1 --print seen
// RUN: %{run} | grep -x 'seen: 4 3 2 1'
// RUN: %{run} -cl-opt-disable | grep -x 'seen: 4 3 2 1'

kernel void last_first(global int *seen, volatile global int *turn) {
  int l = get_local_id(0);
  while (seen[l] != 4 - l)
    seen[l] = *turn + 1;
  atomic_inc(turn);
}
