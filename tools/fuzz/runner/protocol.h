// What the oracle's builtins ask of its scheduler. It is OpenCL C and C++.

#ifndef WEFT_FUZZ_PROTOCOL_H
#define WEFT_FUZZ_PROTOCOL_H

enum Query {
  LocalId,
  GroupId,
  LocalSize,
  EnqueuedLocalSize,
  GlobalSize,
  GlobalOffset,
  SubGroupSize
};

// What items do when they meet. Add, Min and Max take one of the next three,
// and their identity as the argument. Fetch takes the item to read from.
enum Meeting {
  Wait = 0,
  Fetch = 1,
  Add = 2,
  Min = 4,
  Max = 8,
  Reduce = 16,
  Inclusive = 32,
  Exclusive = 64,
  // CUDA's barrier, at which each warp may be in a different place.
  WaitAnywhere = 128
};

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

unsigned long oracle_query(int what, unsigned dim);
long oracle_meet(int sub_group, int operation, long value, long argument);

// Waits until each lane of `mask` has returned, or waits too with the same mask
// and `kind`, wherever that is. Returns those that wait, and sets their places
// in `values` to what they brought.
unsigned oracle_convene(unsigned mask, int kind, long value, long *values);

// Lets the group's other items run.
void oracle_pause(void);

// These take one component of a pixel at a time.
double oracle_sample(const void *image, unsigned sampler, int axes, double x,
                     double y, double z, int component);
void oracle_write(const void *image, int x, int y, int component,
                  unsigned value);
int oracle_image_size(const void *image, int axis);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif // WEFT_FUZZ_PROTOCOL_H
