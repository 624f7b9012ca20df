; Exactly the kernels that reach the placeholder by direct calls are stamped and marked.

; CHECK: @__gantry_scratch_yes_direct = weak_odr addrspace({{[124]}}) constant i8 1
; CHECK: @__gantry_scratch_yes_through_helpers =
; CHECK: @__gantry_scratch_yes_shares_a_helper =
; CHECK: @__gantry_scratch_yes_through_recursion =
; CHECK: @__gantry_scratch_yes_through_aliases =
; CHECK: @__gantry_scratch_no_neighbour =
; CHECK: @__gantry_scratch_no_plain_recursion =
; ARRAY: @__sycl_dynamicLocalMemoryPlaceholder_GV = external addrspace(3) global [0 x i8], align 128
; SPIR-NOT: Placeholder

; CHECK-DAG: void @direct({{.*}}) #[[STAMP:[0-9]+]] {
; CHECK-DAG: void @through_helpers({{.*}}) #[[STAMP]] {
; CHECK-DAG: void @shares_a_helper({{.*}}) #[[STAMP]] {
; CHECK-DAG: void @through_recursion({{.*}}) #[[STAMP]] {
; CHECK-DAG: void @through_aliases({{.*}}) #[[STAMP]] {
; CHECK-DAG: void @neighbour() {
; CHECK-DAG: void @plain_recursion() {
; CHECK-DAG: void @plain() {

; ARRAY-DAG: void @inner() {
; ARRAY-DAG: store i32 1, ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder_GV
; ARRAY-DAG: store i32 2, ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder_GV
; SPIR-DAG: void @inner(ptr addrspace(3) "sycl-implicit-local-arg" %scratch) {
; SPIR-DAG: store i32 1, ptr addrspace(3) %scratch
; SPIR-DAG: store i32 2, ptr addrspace(3) %scratch
; SPIR-DAG: call void @odd(i1 %again, ptr addrspace(3) "sycl-implicit-local-arg" %scratch)
; SPIR-DAG: call void @even(i1 false, ptr addrspace(3) "sycl-implicit-local-arg" %scratch)
; CHECK: attributes #[[STAMP]] = { "sycl-work-group-scratch" }

@first_name = internal alias void (), ptr @inner
@second_name = alias void (), ptr @first_name

declare ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()

define internal void @plain() {
  ret void
}

define internal void @inner() {
  %memory = call ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()
  store i32 1, ptr addrspace(3) %memory
  ret void
}

define void @outer() {
  call void @plain()
  call void @inner()
  ret void
}

define void @even(i1 %again) {
  br i1 %again, label %more, label %done
more:
  call void @odd(i1 %again)
  ret void
done:
  call void @inner()
  ret void
}

define void @odd(i1 %again) {
  call void @even(i1 false)
  ret void
}

define void @spin() {
  call void @spin()
  ret void
}

define KERNEL void @direct() {
  %memory = call ptr addrspace(3) @__sycl_dynamicLocalMemoryPlaceholder()
  store i32 2, ptr addrspace(3) %memory
  ret void
}

define KERNEL void @through_helpers() {
  call void @outer()
  ret void
}

define KERNEL void @shares_a_helper() {
  call void @inner()
  ret void
}

define KERNEL void @through_recursion() {
  call void @odd(i1 true)
  ret void
}

define KERNEL void @through_aliases() {
  call void @second_name()
  ret void
}

define KERNEL void @neighbour() {
  call void @plain()
  ret void
}

define KERNEL void @plain_recursion() {
  call void @spin()
  ret void
}
