; A call through a pointer may reach any function whose address is taken.

; CHECK: @__gantry_scratch_yes_indirect =
; CHECK: @__gantry_scratch_no_only_stores_the_address =
; CHECK: @__gantry_scratch_no_calls_the_other_target =

; CHECK-DAG: void @indirect({{.*}}) #[[STAMP:[0-9]+]] {
; CHECK-DAG: void @only_stores_the_address(ptr addrspace(1) %out) {
; CHECK-DAG: void @calls_the_other_target() {
; SPIR-DAG: void @without(i32 %x, ptr addrspace(3) "sycl-implicit-local-arg" %scratch) {
; SPIR-DAG: call void %target(i32 1, ptr addrspace(3) "sycl-implicit-local-arg" %scratch)
; SPIR-DAG: call void @without(i32 2, ptr addrspace(3) "sycl-implicit-local-arg" null)
; ARRAY-DAG: call void %target(i32 1)
; CHECK: attributes #[[STAMP]] = { "sycl-work-group-scratch" }

@table = addrspace(1) constant [2 x ptr] [ptr @with, ptr @without]

declare ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()

define void @with(i32 %x) {
  %memory = call ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()
  store i32 %x, ptr addrspace(3) %memory
  ret void
}

define void @without(i32 %x) {
  ret void
}

define void @dispatch(i32 %index) {
  %slot = getelementptr ptr, ptr addrspace(1) @table, i32 %index
  %target = load ptr, ptr addrspace(1) %slot
  call void %target(i32 1)
  ret void
}

define KERNEL void @indirect(i32 %index) {
  call void @dispatch(i32 %index)
  ret void
}

define KERNEL void @only_stores_the_address(ptr addrspace(1) %out) {
  store ptr @with, ptr addrspace(1) %out
  ret void
}

define KERNEL void @calls_the_other_target() {
  call void @without(i32 2)
  ret void
}
