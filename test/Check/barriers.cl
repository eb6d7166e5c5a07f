// DEFINE: %{run} = weft run %s --check --global 8,6 --local 4,3 out=zeros:48 --kernel

// RUN: not %{run} some_skip 2>&1 | FileCheck %s --check-prefix=SKIP
kernel void some_skip(global int *out) {
  // SKIP:      barriers.cl:[[#@LINE+4]]:{{[0-9]+}}: error: divergent barrier
  // SKIP-NEXT: by work-item global (4, 0), local (0, 0), group (1, 0)
  // SKIP-NEXT: while work-item global (7, 0), local (3, 0), group (1, 0) does not reach it
  if (get_global_id(0) < 7)
    barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN: not %{run} two_barriers 2>&1 | FileCheck %s --check-prefix=TWO
kernel void two_barriers(global int *out) {
  // TWO: barriers.cl:[[#@LINE+2]]:{{.*}} divergent barrier
  if (get_local_id(1) == 0)
    barrier(CLK_LOCAL_MEM_FENCE);
  else
    barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN: not %{run} uneven_loop 2>&1 | FileCheck %s --check-prefix=LOOP
kernel void uneven_loop(global int *out) {
  // LOOP: barriers.cl:[[#@LINE+2]]:{{.*}} divergent barrier
  for (int i = 0; i < 2 + get_local_id(0); i++)
    barrier(CLK_LOCAL_MEM_FENCE);
}

// RUN: %{run} whole_groups_return
kernel void whole_groups_return(global int *out) {
  if (get_global_id(0) < 4)
    return;
  barrier(CLK_LOCAL_MEM_FENCE);
}
