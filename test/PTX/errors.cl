// RUN: not %ptx %s --mapping diagonal 2>&1 | FileCheck %s --check-prefix=MAPPING
// MAPPING: 'diagonal' is not a mapping: use direct, grid-stride, chunked, hybrid or auto
// RUN: not %ptx %s --mapping 'hybrid;chunk=0' 2>&1 | FileCheck %s --check-prefix=CHUNK
// CHUNK: '0' is not a number from 1 to 1024
// RUN: not weft compile %s --target ptx --arch sm_35 -o - 2>&1 | FileCheck %s --check-prefix=ARCH
// ARCH: 'sm_35' is not an architecture from sm_70 on
// RUN: not %ptx %s --local 2048 2>&1 | FileCheck %s --check-prefix=GROUP
// GROUP: a group on a GPU has at most 1024 items
// RUN: not weft compile %s --arch sm_90 -o %t.o 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: options for a GPU need --target ptx or cpu+ptx
// RUN: not weft compile %s --target ptx -o %t.o 2>&1 | FileCheck %s --check-prefix=OBJECT
// OBJECT: use --target cpu+ptx
// RUN: not %ptx %s -Dk=größe 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: PTX cannot name a kernel 'größe'
kernel void k(global int *out) { out[get_global_id(0)] = 0; }
