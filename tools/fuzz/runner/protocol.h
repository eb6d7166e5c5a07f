// What the oracle's builtins, in OpenCL C, ask of its scheduler, in C++.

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
  Exclusive = 64
};

#endif // WEFT_FUZZ_PROTOCOL_H
