; A call through a pointer reaches no function that is only called, or listed in llvm.used.

; CHECK: @__gantry_scratch_no_indirect =
; CHECK: @__gantry_scratch_yes_direct =
; CHECK: void @indirect(ptr addrspace(1) %slot) {
; CHECK: call void %target()

@table = addrspace(1) constant [1 x ptr] [ptr @without]
@llvm.used = appending global [2 x ptr] [ptr @with, ptr @direct], section "llvm.metadata"

declare ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()

define void @with() {
  %memory = call ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()
  ret void
}

define void @without() {
  ret void
}

define KERNEL void @indirect(ptr addrspace(1) %slot) {
  %target = load ptr, ptr addrspace(1) %slot
  call void %target()
  ret void
}

define KERNEL void @direct() {
  call void @with()
  ret void
}
