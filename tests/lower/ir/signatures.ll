; On SPIR, a function and its calls keep all that they had when they gain the parameter.

; CHECK: @__gantry_scratch_yes_inner =
; CHECK: @__gantry_scratch_yes_outer =

; CHECK: define linkonce_odr hidden spir_func noundef float @helper(i8 signext %0, ptr addrspace(3) "sycl-implicit-local-arg" %scratch, ...) unnamed_addr #[[HELPER:[0-9]+]] comdat align 8 {
; CHECK-NEXT: %[[GENERIC:.*]] = addrspacecast ptr addrspace(3) %scratch to ptr addrspace(4)
; CHECK-NEXT: store i8 %0, ptr addrspace(4) %[[GENERIC]]

; CHECK: define weak_odr spir_kernel void @inner(ptr addrspace(1) align 4 %out, ptr addrspace(3) "sycl-implicit-local-arg" %scratch) #[[KERNEL:[0-9]+]]
; CHECK-SAME: !kernel_arg_addr_space ![[SPACES:[0-9]+]] !kernel_arg_access_qual ![[ACCESS:[0-9]+]]
; CHECK-SAME: !kernel_arg_type ![[TYPES:[0-9]+]] !kernel_arg_base_type ![[TYPES]] !kernel_arg_type_qual ![[QUALIFIERS:[0-9]+]]
; CHECK-SAME: !kernel_arg_name ![[NAMES:[0-9]+]] !kernel_arg_buffer_location ![[LOCATIONS:[0-9]+]] !reqd_work_group_size ![[SIZE:[0-9]+]]
; CHECK: %value = tail call nnan spir_func noundef float (i8, ptr addrspace(3), ...) @helper(i8 signext 1, ptr addrspace(3) "sycl-implicit-local-arg" %scratch, i16 zeroext 2) #{{[0-9]+}} [ "tag"(i32 3) ], !fpmath

; CHECK: define spir_kernel void @outer(ptr addrspace(1) %out, ptr addrspace(3) "sycl-implicit-local-arg" %scratch) #[[STAMP:[0-9]+]]
; CHECK-NEXT: call spir_func void @inner(ptr addrspace(1) %out, ptr addrspace(3) "sycl-implicit-local-arg" %scratch)

; CHECK: attributes #[[HELPER]] = { noinline }
; CHECK: attributes #[[KERNEL]] = { convergent "sycl-work-group-scratch" }
; CHECK: attributes #[[STAMP]] = { "sycl-work-group-scratch" }
; CHECK: ![[SPACES]] = !{i32 1, i32 3}
; CHECK: ![[ACCESS]] = !{!"none", !"none"}
; CHECK: ![[TYPES]] = !{!"float*", !"void*"}
; CHECK: ![[QUALIFIERS]] = !{!"restrict", !""}
; CHECK: ![[NAMES]] = !{!"out", !"scratch"}
; CHECK: ![[LOCATIONS]] = !{i32 -1, i32 -1}
; CHECK: ![[SIZE]] = !{i32 8, i32 1, i32 1}

target datalayout = "e-i64:64-G1"
target triple = "spir64-unknown-unknown"

$helper = comdat any

declare spir_func ptr addrspace(4) @__sycl_dynamicLocalMemoryPlaceholder()

define linkonce_odr hidden spir_func noundef float @helper(i8 signext %0, ...) unnamed_addr noinline comdat align 8 {
  %memory = call spir_func ptr addrspace(4) @__sycl_dynamicLocalMemoryPlaceholder()
  store i8 %0, ptr addrspace(4) %memory
  ret float 0.0
}

define weak_odr spir_kernel void @inner(ptr addrspace(1) align 4 %out) convergent !kernel_arg_addr_space !0
    !kernel_arg_access_qual !1 !kernel_arg_type !2 !kernel_arg_base_type !2 !kernel_arg_type_qual !3
    !kernel_arg_name !4 !kernel_arg_buffer_location !5 !reqd_work_group_size !6 {
  %value = tail call nnan spir_func noundef float (i8, ...) @helper(i8 signext 1, i16 zeroext 2) nounwind
      [ "tag"(i32 3) ], !fpmath !7
  store float %value, ptr addrspace(1) %out
  ret void
}

; A kernel that calls a kernel.
define spir_kernel void @outer(ptr addrspace(1) %out) {
  call spir_func void @inner(ptr addrspace(1) %out)
  ret void
}

!0 = !{i32 1}
!1 = !{!"none"}
!2 = !{!"float*"}
!3 = !{!"restrict"}
!4 = !{!"out"}
!5 = !{i32 -1}
!6 = !{i32 8, i32 1, i32 1}
!7 = !{float 2.5}
