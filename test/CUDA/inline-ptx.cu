// RUN: weft compile %s --target ptx -o %t.ptx && FileCheck %s < %t.ptx
// RUN: %if ptxas %{ ptxas -arch sm_90 %t.ptx -o %t.cubin %}
// RUN: not weft compile -DREFUSED %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED --implicit-check-not=error:

// No kernel reaches this.
__device__ void unused() { asm("wgmma.fence.sync.aligned;"); }

// CHECK-LABEL: .entry relay
// CHECK-DAG: ld.volatile.global.v2.b64
// CHECK-DAG: st.release.gpu.global.b64
extern "C" __global__ void relay(unsigned long long *from, unsigned *to) {
  unsigned long long flag, sum;
  do
    asm volatile("ld.cg.v2.u64 {%0, %1}, [%2];"
                 : "=l"(flag), "=l"(sum)
                 : "l"(from));
  while (!flag);
  asm volatile("st.release.gpu.v2.u32 [%0], {%%laneid, %1};" ::"l"(to),
               "r"(unsigned(sum)));
}

#ifdef REFUSED
__global__ void refused(unsigned *p) {
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: the PTX instruction 'wgmma.fence.sync.aligned' is not supported
  asm volatile("wgmma.fence.sync.aligned;");
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: the PTX instruction 'mad.hi.sat.s32' is not supported
  asm("mad.hi.sat.s32 %0, %0, %0, %0;" : "+r"(*p));
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: the PTX instruction 'bar.sync' is not supported with 2 operands
  asm volatile("bar.sync 1, 64;");
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: the PTX instruction 'tex.2d.v4.u32.s32' is not supported
  asm volatile("tex.2d.v4.u32.s32 {a, b, c, d}, [t, {x, y}];");
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: '%pm0' in inline PTX is neither a declared register nor
  asm("mov.u32 %0, %%pm0;" : "=r"(*p));
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: the PTX instruction 'add.u32' has too few operands
  asm("add.u32 %0, 1;" : "=r"(*p));
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: the PTX directive '.shared' is not supported
  asm volatile(".shared .u32 x;");
  // REFUSED: inline-ptx.cu:[[#@LINE+1]]:{{.*}} error: a branch in inline PTX must go to a label of its own statement
  asm volatile("bra elsewhere;");
}
#endif
