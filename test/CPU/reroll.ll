; A loop is rerolled only if its remainder does what it does. Each run changes one thing.

; DEFINE: %{reroll} = %weft-opt -S -passes=weft-normalize,weft-reroll
; RUN: %{reroll} %s | FileCheck %s --check-prefix=SAME --implicit-check-not=main:
; SAME: rest:

; Another address, another value, a load before a store, one more store, and another start.
; RUN: sed '/^ /s/float %v.1, ptr %q.1/float %v.1, ptr %q.0/' %s | %{reroll} | FileCheck %s
; RUN: sed '/^ /s/float %v.1,/float %v.0,/' %s | %{reroll} | FileCheck %s
; RUN: sed '/^  store float %v.0/{h;d};/^  %v.1 =/G' %s | %{reroll} | FileCheck %s
; RUN: sed '/^  store float %v.1/a store float 1.0, ptr %in' %s | %{reroll} | FileCheck %s
; RUN: sed '/^  .start/s/%i.2/%i.1/' %s | %{reroll} | FileCheck %s
; CHECK: main:

target triple = "spir64"

define spir_kernel void @copy(ptr %out, ptr %in, i64 %n) {
entry:
  %left = and i64 %n, 1
  %whole = and i64 %n, -2
  %few = icmp ult i64 %n, 2
  br i1 %few, label %join, label %main

main:
  %i = phi i64 [ 0, %entry ], [ %i.2, %main ]
  %k = phi i64 [ 0, %entry ], [ %k.next, %main ]
  %p.0 = getelementptr float, ptr %in, i64 %i
  %q.0 = getelementptr float, ptr %out, i64 %i
  %i.1 = or disjoint i64 %i, 1
  %p.1 = getelementptr float, ptr %in, i64 %i.1
  %q.1 = getelementptr float, ptr %out, i64 %i.1
  %v.0 = load float, ptr %p.0
  store float %v.0, ptr %q.0
  %v.1 = load float, ptr %p.1
  store float %v.1, ptr %q.1
  %i.2 = add nuw nsw i64 %i, 2
  %k.next = add i64 %k, 2
  %done = icmp eq i64 %k.next, %whole
  br i1 %done, label %after, label %main

after:
  %none = icmp eq i64 %left, 0
  br i1 %none, label %exit, label %join

join:
  %start = phi i64 [ 0, %entry ], [ %i.2, %after ]
  br label %rest

rest:
  %j = phi i64 [ %start, %join ], [ %j.next, %rest ]
  %r = phi i64 [ 0, %join ], [ %r.next, %rest ]
  %p = getelementptr float, ptr %in, i64 %j
  %q = getelementptr float, ptr %out, i64 %j
  %v = load float, ptr %p
  store float %v, ptr %q
  %j.next = add nuw nsw i64 %j, 1
  %r.next = add i64 %r, 1
  %over = icmp eq i64 %r.next, %left
  br i1 %over, label %exit, label %rest

exit:
  ret void
}
