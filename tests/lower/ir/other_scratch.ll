; A marker speaks of all scratch, not only the placeholder's, so a kernel that leaves a doubt gets none.

; CHECK: @__gantry_scratch_yes_own_array =
; CHECK: @__gantry_scratch_no_static_array =
; CHECK: @__gantry_scratch_no_calls_the_driver =
; CHECK: @__gantry_scratch_yes_stamped_by_its_compiler =
; CHECK: @__gantry_scratch_yes_generic =
; CHECK: @__sycl_dynamicLocalMemoryPlaceholder_GV = external addrspace(3) global [0 x i8], align 1024
; CHECK: void @own_array() {
; CHECK: void @calls_another_module() {
; CHECK: store i8 0, ptr addrspacecast (ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder_GV to ptr)

@dynamic = external addrspace(3) global [0 x float]
@fixed = internal addrspace(3) global [4 x float] poison
@__gantry_scratch_no_calls_another_module = weak_odr addrspace(1) constant i8 1 ; no longer true

declare ptr @__sycl_dynamicLocalMemoryPlaceholder(i64)
declare void @elsewhere()
declare ptr @malloc(i64)

define KERNEL void @own_array() {
  store float 0.0, ptr addrspace(3) getelementptr (float, ptr addrspace(3) @dynamic, i32 1)
  ret void
}

define KERNEL void @static_array() {
  store float 0.0, ptr addrspace(3) @fixed
  ret void
}

define KERNEL void @calls_the_driver() {
  %memory = call ptr @malloc(i64 1)
  ret void
}

define KERNEL void @calls_another_module() {
  call void @elsewhere()
  ret void
}

define KERNEL void @has_assembly() {
  call void asm sideeffect "call elsewhere;", ""()
  ret void
}

define KERNEL void @takes_a_local_pointer(ptr addrspace(3) %memory) {
  ret void
}

define KERNEL void @stamped_by_its_compiler() "sycl-work-group-scratch" {
  ret void
}

define KERNEL void @generic() {
  %memory = call ptr @__sycl_dynamicLocalMemoryPlaceholder(i64 1024)
  store i8 0, ptr %memory
  ret void
}
