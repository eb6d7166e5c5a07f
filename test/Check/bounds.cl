// DEFINE: %{run} = weft run %s --check --global 40 --local 8 --kernel

// RUN: not %{run} past_the_end out=zeros:37 2>&1 | FileCheck %s --check-prefix=END
// RUN: %{run} past_the_end out=zeros:40
// RUN: env WEFT_CHECK=1 not weft run %s --global 40 --local 8 --kernel past_the_end \
// RUN:   out=zeros:37 2>&1 | FileCheck %s --check-prefix=END
kernel void past_the_end(global int *out) {
  // END:      bounds.cl:[[#@LINE+3]]:{{[0-9]+}}: error: out of bounds: write of 4 bytes at byte 148 of buffer 'out', which has 148 bytes
  // END-NEXT: by work-item global (37), local (5), group (4) of kernel 'past_the_end'
  // END-NEXT: 3 times in all
  out[get_global_id(0)] = 1;
}

// RUN: not %{run} before_the_start out=zeros:40 in=zeros:40 2>&1 | FileCheck %s --check-prefix=START
int previous(global const int *p, int i) {
  // START: bounds.cl:[[#@LINE+1]]:{{.*}} read of 4 bytes at byte -4 of buffer 'in'
  return p[i - 1];
}
kernel void before_the_start(global int *out, global const int *in) {
  // START-NEXT: called from {{.*}}bounds.cl:[[#@LINE+1]]:
  out[get_global_id(0)] = previous(in, get_global_id(0));
}

// The faulty address lies within the other buffer.
// RUN: not %{run} into_a_neighbour a=zeros:40 b=zeros:40 2>&1 | FileCheck %s --check-prefix=NEIGHBOUR
kernel void into_a_neighbour(global int *a, global int *b) {
  // NEIGHBOUR: bounds.cl:[[#@LINE+1]]:{{.*}} out of bounds: write {{.*}} of buffer 'a'
  a[b - a] = 1;
}

// RUN: not %{run} chosen_pointer a=zeros:40 b=zeros:39 2>&1 | FileCheck %s --check-prefix=CHOSEN
kernel void chosen_pointer(global int *a, global int *b) {
  global int *p = get_global_id(0) % 2 ? b : a;
  for (int i = 0; i < get_global_id(0); i++)
    p++;
  // CHOSEN:      bounds.cl:[[#@LINE+2]]:{{.*}} at byte 156 of buffer 'b'
  // CHOSEN-NEXT: global (39)
  *p = 1;
}

// RUN: not %{run} arrays out=zeros:40 scratch=local:28 2>&1 | FileCheck %s --check-prefix=ARRAYS
kernel void arrays(global int *out, local int *scratch) {
  local int tile[6];
  int own[4] = {0}, l = get_local_id(0);
  // ARRAYS: bounds.cl:[[#@LINE+1]]:{{.*}} at byte 24 of local variable 'tile', which has 24 bytes
  tile[l] = 1;
  // ARRAYS: bounds.cl:[[#@LINE+1]]:{{.*}} at byte 28 of local buffer 'scratch', which has 28 bytes
  scratch[l] = 1;
  // ARRAYS: bounds.cl:[[#@LINE+1]]:{{.*}} at byte 16 of private variable 'own', which has 16 bytes
  own[l] = 1;
  // An optimizer would delete this one.
  // ARRAYS: bounds.cl:[[#@LINE+1]]:{{.*}} read of 4 bytes at byte 20 of private variable 'own'
  out[l] = *(own + 5);
}

typedef struct {
  int x[10];
} record;

// RUN: not %{run} wide_accesses out=zeros:38 2>&1 | FileCheck %s --check-prefix=WIDE
kernel void wide_accesses(global int *out) {
  // WIDE: bounds.cl:[[#@LINE+1]]:{{.*}} write of 16 bytes at byte 144
  ((global int4 *)out)[9] = 1;
  // WIDE: bounds.cl:[[#@LINE+1]]:{{.*}} read of 40 bytes at byte 120
  ((global record *)out)[0] = ((global record *)out)[3];
  // WIDE: bounds.cl:[[#@LINE+1]]:{{.*}} atomic write of 4 bytes at byte 152
  atomic_inc(out + 38);
  // WIDE: bounds.cl:[[#@LINE+1]]:{{.*}} out of bounds: write
  vstore4((int4)1, 9, out);
}

// A bad access is skipped, and the item goes on.
// RUN: not %{run} wild out=zeros:1 2>&1 | FileCheck %s --check-prefix=WILD
kernel void wild(global int *out) {
  out[1L << 40] = 1;
  int value = out[-(1L << 40)];
  // WILD: went on with 0
  printf("went on with %d\n", value);
}

// RUN: not %{run} endless_search in=zeros:4 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: the launch was cut short
kernel void endless_search(global int *in) {
  size_t i = 0;
  while (in[i] != 7)
    i++;
  in[0] = i;
}
