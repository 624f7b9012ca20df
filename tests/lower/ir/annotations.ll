; Older compilers for NVPTX list their kernels in nvvm.annotations.

; CHECK: @__gantry_scratch_yes_listed =
; CHECK: @__gantry_scratch_no_neighbour =
; CHECK: define void @helper() {
; CHECK: define ptx_kernel void @listed() #[[STAMP:[0-9]+]] {
; CHECK: define ptx_kernel void @neighbour() {
; CHECK: attributes #[[STAMP]] = { "sycl-work-group-scratch" }

target triple = "nvptx64-nvidia-cuda"

declare ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()

define void @helper() {
  %memory = call ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()
  ret void
}

define void @listed() {
  call void @helper()
  ret void
}

define void @neighbour() {
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @listed, !"kernel", i32 1}
!1 = !{ptr @neighbour, !"kernel", i32 1}
