; RUN: %weft-opt -passes='weft-normalize,print<weft-regions>' -disable-output %s 2>&1 | FileCheck %s

target triple = "spir64"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)

; CHECK-LABEL: @loop:
; CHECK-NEXT: region 0: %entry %body -> 1{{$}}
; CHECK-NEXT: region 1: %after %body %end -> 1 return
define spir_kernel void @loop(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %after ]
  call spir_func void @_Z7barrierj(i32 1)
  br label %after
after:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %body, label %end
end:
  ret void
}

; Items may return before a barrier, as they do in CUDA.
; CHECK-LABEL: @early_return:
; CHECK-NEXT: region 0: %entry %wait %end -> 1 return
; CHECK-NEXT: region 1 (some items): %after %end -> return
define spir_kernel void @early_return(ptr addrspace(1) %p, i64 %n) {
entry:
  %x = call spir_func i64 @_Z12get_local_idj(i32 0)
  %inside = icmp ult i64 %x, %n
  br i1 %inside, label %wait, label %end
wait:
  call spir_func void @_Z7barrierj(i32 1)
  br label %after
after:
  store i64 %x, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
