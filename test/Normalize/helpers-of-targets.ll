; A function that is called through a pointer gets its small helpers inlined.
; RUN: %weft-opt -S -passes=weft-normalize %s | FileCheck %s --implicit-check-not=@helper

target triple = "nvptx64-nvidia-cuda"

@method = global ptr @target

define internal i32 @helper(i32 %x) {
  %y = mul i32 %x, 77
  ret i32 %y
}

; CHECK-LABEL: define internal i32 @target(
; CHECK: mul i32 %x, 77
define internal i32 @target(i32 %x) {
  %y = call i32 @helper(i32 %x)
  ret i32 %y
}

define ptx_kernel void @run(ptr %out, i32 %x) {
  %callee = load ptr, ptr @method
  %y = call i32 %callee(i32 %x)
  store i32 %y, ptr %out
  ret void
}
