// A program's functions may have the names that the code generator calls.
// RUN: weft run -O0 %s --global 1 words=iota:600 --save words=%t.npy
// RUN: %python -c "import numpy; print(numpy.load('%t.npy')[299:302])" | FileCheck %s
// CHECK: [299 2 0]

typedef struct {
  int cells[300];
} block;

int memcpy(int x) { return x + 1; }

kernel void memset(global int *words) {
  block fresh = {0};
  fresh.cells[words[0]] = memcpy(words[1]);
  ((global block *)words)[1] = fresh;
}
