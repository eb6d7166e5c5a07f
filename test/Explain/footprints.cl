// RUN: weft explain -cl-std=CL2.0 --width 1 %s | FileCheck %s
// RUN: weft explain -cl-std=CL2.0 --width 1 %s --kernel stencil --json | FileCheck %s --check-prefix=JSON

// CHECK-LABEL: {{^}}kernel stencil,
// CHECK:       {{^}}Footprint
// CHECK-NEXT:  [[#@LINE+10]] | writes 'out' at byte 4 * (global_id.y * n + global_id.x)
// CHECK-NEXT:  reads 'in' at byte 4 * ({global_id.y + 1, n - 1} * n + global_id.x)
// CHECK-EMPTY:
// JSON:        "buffer": "out",
// JSON:        "offset": "4 * (global_id.y * n + global_id.x)",
// JSON-NEXT:   "operation": "write",
// JSON-NEXT:   "remark": "footprint"
kernel void stencil(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  // The row is clamped.
  out[y * n + x] = in[min(y + 1, n - 1) * n + x];
}

typedef struct {
  int skip, pitch;
} Layout;

// CHECK-LABEL: {{^}}kernel structs,
// CHECK:       writes 'out' at byte 4 * (global_id.x * layout@4)
kernel void structs(global int *out, Layout layout) {
  Layout own = {get_global_id(0), layout.pitch};
  out[own.skip * own.pitch] = 0;
}

// CHECK-LABEL: {{^}}kernel unbounded,
// CHECK:       writes 'a' anywhere, because its index is read from memory
// CHECK:       writes 'b' anywhere, because its index comes from more than integer arithmetic
// CHECK:       writes 'c' anywhere, because its index changes in a loop that has no known bound
// CHECK-NOT:   overlap no others
kernel void unbounded(global int *a, global int *b, global int *c, global const int *from, float f) {
  a[from[0]] = 0;
  b[(int)f] = 0;
  for (int i = get_global_id(0); from[i]; ++i)
    c[i] = 0;
}

// CHECK-LABEL: {{^}}kernel image,
// CHECK:       writes 'out' anywhere, because a call or a copy of unknown length uses it
kernel void image(write_only image2d_t out) { write_imagef(out, (int2)(get_global_id(0), 0), 1.f); }

// CHECK-LABEL: {{^}}kernel prints,
// CHECK:       its launches overlap no others, because it may print, allocate, trap or read a clock
kernel void prints(int i) { printf("%d\n", i); }

// CHECK-LABEL: {{^}}kernel follows,
// CHECK:       overlap no others, because it uses a pointer that cannot be traced to a parameter
kernel void follows(global ulong *address) { *(global int *)*address = 0; }

// CHECK-LABEL: {{^}}kernel waits,
// CHECK:       overlap no others, because it may wait for another item
kernel void waits(volatile global int *flag) {
  while (!*flag)
    ;
}

// CHECK-LABEL: {{^}}kernel signals,
// CHECK:       overlap no others, because it communicates through atomic or volatile accesses
kernel void signals(global atomic_int *flag) { atomic_store(flag, 1); }

global int last;

// CHECK-LABEL: {{^}}kernel remembers,
// CHECK:       overlap no others, because it writes a variable of the program
kernel void remembers(int i) { last = i; }
