; RUN: not %weft-opt -passes=weft-verify -disable-output %s 2>&1 | FileCheck %s

declare i64 @weft.local_id(i32)
declare void @weft.barrier() convergent
@tile = external global [4 x i32] "weft-local"

; CHECK-NOT: function sound
define void @sound(ptr %out) "weft-kernel"="sound" {
  %id = call i64 @weft.local_id(i32 2)
  call void @weft.barrier()
  store i64 %id, ptr @tile
  ret void
}

; CHECK: function dimension {{.*}} a marker's dimension is not 0, 1 or 2
define void @dimension(i32 %dim) "weft-kernel"="dimension" {
  %id = call i64 @weft.local_id(i32 %dim)
  ret void
}

; CHECK: function restricted {{.*}} a kernel with a barrier writes through a noalias parameter
define void @restricted(ptr noalias %out) "weft-kernel"="restricted" {
  call void @weft.barrier()
  ret void
}

; CHECK: function spaces {{.*}} a parameter is not in address space 0
define void @spaces(ptr addrspace(1) %out) "weft-kernel"="spaces" {
  ret void
}

; CHECK: function marker {{.*}} a marker is called outside a kernel
define void @marker() {
  call void @weft.barrier()
  ret void
}

; CHECK: function variable {{.*}} a local variable is used outside a kernel
define void @variable() {
  store i32 0, ptr @tile
  ret void
}

; CHECK: function caller {{.*}} a kernel is called
define void @caller() {
  call void @sound(ptr null)
  ret void
}
