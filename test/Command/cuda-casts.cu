// A kernel alone converts as it does in a whole program, on either target.
// RUN: weft run %s --global 1 out=zeros:4 x=1e10 y=nan --print out \
// RUN:   | FileCheck %s
// RUN: weft compile %s --target ptx -o - | FileCheck %s --check-prefix=PTX

// CHECK: out: 2147483647 0 -2147483648 255
// PTX-COUNT-2: cvt.rzi.sat.s32.f32
// PTX:         selp.b32 {{.*}}, -2147483648,
// PTX:         cvt.rzi.sat.u32.f32
// PTX:         and.b32 {{.*}}, 255;
__global__ void casts(int *out, float x, float y) {
  out[0] = x;
  out[1] = y;
  out[2] = double(y);
  out[3] = (unsigned char)x;
}
