; What GVN, CodeGenPrepare and strength reduction leave.

; RUN: %weft-opt -S -passes=weft-narrow-shifts,weft-merge-phis,weft-restore-counters %s | FileCheck %s

; The one computation promises only what both did.
; CHECK-LABEL: @joined(
; CHECK: join:
; CHECK-NEXT: %other = phi
; CHECK-NEXT: [[ROW:%.*]] = mul nuw i32 %y, %n
; CHECK-NEXT: store i32 [[ROW]]
define void @joined(ptr %out, i32 %y, i32 %n, i1 %c) "weft-kernel"="joined" {
  br i1 %c, label %left, label %right
left:
  %a = mul nuw nsw i32 %y, %n
  %a2 = add i32 %y, 1
  br label %join
right:
  %b = mul nuw i32 %y, %n
  %b2 = add i32 %y, 2
  br label %join
join:
  %row = phi i32 [ %a, %left ], [ %b, %right ]
  %other = phi i32 [ %a2, %left ], [ %b2, %right ]
  store i32 %row, ptr %out
  store volatile i32 %other, ptr %out
  ret void
}

; CHECK-LABEL: @scaled(
; CHECK: getelementptr inbounds [4 x i8], ptr %out, i64 %wide
define void @scaled(ptr %out, i32 %i) "weft-kernel"="scaled" {
  %wide = sext i32 %i to i64
  %bytes = shl i64 %wide, 2
  %at = getelementptr inbounds i8, ptr %out, i64 %bytes
  store i32 1, ptr %at
  ret void
}

; A loop that may run 2^32 times needs all bits of its iteration.
; CHECK-LABEL: @long(
; CHECK: %iteration = phi i64
; CHECK-NOT: phi
; CHECK: ret void
define void @long(ptr %out, i64 %n) "weft-kernel"="long" {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %fewer, %loop ]
  %at = phi ptr [ %out, %entry ], [ %next, %loop ]
  store i8 1, ptr %at
  %next = getelementptr i8, ptr %at, i64 3
  %fewer = add i64 %left, -1
  %done = icmp eq i64 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
