; RUN: %weft-opt -S -passes=weft-skip-wild-accesses %s | FileCheck %s

; CHECK-LABEL: @wraps(
; CHECK: call i1 @llvm.vector.reduce.or
; CHECK-NEXT: br i1
define <8 x i32> @wraps(ptr %a, i32 %id, <8 x i1> %mask) "weft-entry" {
  %index = add i32 %id, -16
  %wide = zext i32 %index to i64
  %at = getelementptr i32, ptr %a, i64 %wide
  %x = call <8 x i32> @llvm.masked.load(ptr %at, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %x
}

; CHECK-LABEL: @stays_near(
; CHECK-NOT: br i1
define <8 x i32> @stays_near(ptr %a, i32 %id, <8 x i1> %mask) "weft-entry" {
  %index = add i32 %id, -16
  %at = getelementptr i32, ptr %a, i32 %index
  %x = call <8 x i32> @llvm.masked.load(ptr %at, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %x
}
