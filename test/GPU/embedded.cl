// An object with PTX in it runs on every device, with no compiler at run time.
// RUN: weft compile %s --target cpu+ptx -o %t.o --header %t.h
// RUN: cc -I%root/include -include %t.h %S/Inputs/embedded.c %t.o %build/lib/libweftrt.a -lstdc++ -lpthread -lm -o %t
// RUN: %t | FileCheck %s --check-prefixes=CHECK%if gpu %{,GPU%}

// CHECK: add sm_75 mapping 0 tile 4
// CHECK-NEXT: add sm_75 mapping 0 tile 1
// CHECK-NEXT: weft_task_add sm_75 mapping 3 tile 4
// CHECK-NEXT: weft_task_add sm_75 mapping 3 tile 1
// CHECK-NEXT: device 0: 0 wrong
// GPU-NEXT: device 1: 0 wrong
kernel void add(global int *sum, global const int *terms) {
  sum[get_global_id(0)] += terms[get_global_id(0)];
}
