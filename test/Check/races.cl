// DEFINE: %{run} = weft run %s --check --global 64 --local 32 out=zeros:64 --kernel

// RUN: not %{run} missing_barrier 2>&1 | FileCheck %s --check-prefix=MISSING
kernel void missing_barrier(global int *out) {
  local int tile[32];
  int l = get_local_id(0);
  // MISSING-DAG: error: data race: {{.*}} of local variable 'tile'
  // MISSING-DAG: races.cl:[[#@LINE+2]]:
  // MISSING-DAG: races.cl:[[#@LINE+2]]:
  tile[l] = l;
  out[l] = tile[31 - l];
}

// RUN: not %{run} overwritten_too_soon 2>&1 | FileCheck %s --check-prefix=SOON
kernel void overwritten_too_soon(global int *out) {
  local int leader;
  for (int i = 0; i < 2; i++) {
    // SOON-DAG: races.cl:[[#@LINE+3]]:
    // SOON-DAG: races.cl:[[#@LINE+4]]:
    if (get_local_id(0) == 31)
      leader = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] += leader;
  }
}

// RUN: not %{run} two_writers 2>&1 | FileCheck %s --check-prefix=WRITERS
kernel void two_writers(global int *out) {
  local int last;
  // WRITERS:      races.cl:[[#@LINE+3]]:{{.*}} data race: write of 4 bytes at byte 0 of local variable 'last'
  // WRITERS-NEXT: by work-item global (1), local (1), group (0)
  // WRITERS-NEXT: with no barrier since the write at {{.*}}races.cl:[[#@LINE+1]]:{{.*}} by work-item global (0)
  last = get_local_id(0);
}

// RUN: not %{run} atomic_and_plain 2>&1 | FileCheck %s --check-prefix=ATOMIC
kernel void atomic_and_plain(global int *out) {
  local int count;
  // ATOMIC: data race
  // ATOMIC: atomic write
  atomic_inc(&count);
  if (get_local_id(0) == 31)
    out[0] = count;
}

// RUN: not %{run} part_of_a_word 2>&1 | FileCheck %s --check-prefix=PART
kernel void part_of_a_word(global int *out) {
  local int word;
  // PART: data race
  if (get_local_id(0) == 0)
    word = 1;
  if (get_local_id(0) == 1)
    out[0] = ((local char *)&word)[3];
}

// Atomics, neighbouring bytes and writes of one value do not race.
// RUN: %{run} no_race
kernel void no_race(global int *out) {
  local int count, flag;
  local char bytes[32];
  int l = get_local_id(0);
  atomic_inc(&count);
  flag = 1;
  bytes[l] = l;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = count + flag + bytes[31 - l];
}
