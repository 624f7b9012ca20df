# The Unified Runtime adapter: under real SYCL programs, and called through DPC++'s loader.
if(NOT TARGET ur_adapter_gantry)
  gantry_skip_uninstalled(sycl "DPC++ 2025.3")
  return()
endif()
set(CMAKE_C_STANDARD 23) # for UR's header
set(adapter UR_ADAPTERS_FORCE_LOAD=$<TARGET_FILE:ur_adapter_gantry>)

# add_loader_test(NAME OUTPUT) builds loader.c as that kind of loader.
function(add_loader_test name output)
  add_executable(sycl_loader_${name} loader.c)
  string(TOUPPER ${name} kind)
  target_compile_definitions(sycl_loader_${name} PRIVATE KIND=${kind})
  target_link_libraries(sycl_loader_${name} PRIVATE ur_headers ${CMAKE_DL_LIBS})
  set_target_properties(sycl_loader_${name} PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(sycl_loader_${name} ur_adapter_gantry)
  gantry_add_test(sycl.loader.${name} sycl_loader_${name} $<TARGET_FILE:ur_adapter_gantry>)
  set_property(TEST sycl.loader.${name} PROPERTY PASS_REGULAR_EXPRESSION "${output}")
endfunction()
add_loader_test(known "^2 tables, 1 adapters")
add_loader_test(newer "declines one that has urKernelLaunchSomehow\n0 tables, 0 adapters")
add_loader_test(older "declines one that lacks urQueueFlush\n0 tables, 0 adapters")
add_loader_test(shifted "declines one that lays out its tables differently\n1 tables, 0 adapters")

# add_client_test(NAME VARIABLE=VALUE...) runs NAME.c through the real loader.
function(add_client_test name)
  gantry_add_test_program(sycl_${name} ${name}.c client.c)
  target_link_libraries(sycl_${name} PRIVATE ur_headers "${GANTRY_DPCPP_DIR}/lib/libur_loader.so")
  target_link_options(sycl_${name} PRIVATE LINKER:--allow-shlib-undefined)
  add_dependencies(sycl_${name} ur_adapter_gantry)
  gantry_add_test(sycl.${name} sycl_${name})
  set_property(TEST sycl.${name} APPEND PROPERTY ENVIRONMENT ${adapter} ${ARGN})
endfunction()

if(TARGET cuda_test_driver)
  # The loader frees with free what it took with new.
  add_client_test(cuda GANTRY_DEVICE=cuda:0 ASAN_OPTIONS=alloc_dealloc_mismatch=0)
  target_link_libraries(sycl_cuda PRIVATE cuda_test_driver)
endif()

if(GANTRY_SANITIZE)
  return()
endif()

if(TARGET level_zero_tests)
  add_client_test(level_zero GANTRY_DEVICE=level-zero:0 ZE_ENABLE_ALT_DRIVERS=${LEVEL_ZERO_INTEL_DRIVER}
    SetCommandStreamReceiver=1 AUBDumpCaptureFileName=/dev/null ProductFamilyOverride=pvc HardwareInfoOverride=5x4x8)
  add_dependencies(sycl_level_zero drivers_level_zero_intel_queries) # for its SPIR-V
endif()

if(NOT GANTRY_RUNS_SYCL OR NOT EXISTS "${GANTRY_DPCPP_DIR}/bin/ptxas")
  gantry_skip_uninstalled(sycl.programs "DPC++'s compiler and OpenCL driver, with the tools of CUDA 12")
  return()
endif()

# icpx wants CUDA's tools laid out as in a toolkit, and can't use those of CUDA 13.
set(toolkit "${CMAKE_CURRENT_BINARY_DIR}/toolkit")
file(MAKE_DIRECTORY "${toolkit}/bin" "${toolkit}/include" "${toolkit}/lib64")
foreach(part bin/ptxas bin/fatbinary nvvm)
  file(CREATE_LINK "${GANTRY_DPCPP_DIR}/${part}" "${toolkit}/${part}" SYMBOLIC)
endforeach()
gantry_add_sycl_program(sycl_programs programs.cpp -Wno-deprecated-declarations -Wno-unknown-cuda-version
  -fsycl-targets=spir64,nvidia_gpu_sm_90 "--cuda-path=${toolkit}")

# add_programs_test(NAME OUTPUT SCRIPT) runs a shell script, in which $0 is the program, on Intel's driver for the CPU.
function(add_programs_test name output script)
  gantry_add_test(sycl.${name} sh -c "${script}" "${CMAKE_CURRENT_BINARY_DIR}/programs")
  gantry_use_opencl_driver(sycl.${name} "${GANTRY_DPCPP_DIR}/etc/OpenCL/vendors/intel-ocl-cpu.icd" ${adapter}
    GANTRY_DEVICE=opencl:0)
  set_property(TEST sycl.${name} PROPERTY PASS_REGULAR_EXPRESSION "${output}")
endfunction()
add_programs_test(programs "through Gantry.*missing_scratch: kernel.*[0-9] passed, 0 failed\nended well"
  "\"$0\" 2>&1 && echo ended well")
add_programs_test(check "2 passed, 0 failed" "GANTRY_CHECK=guards \"$0\" buffers overrun")
add_programs_test(trace "\"scratch_bytes\": ?256"
  "GANTRY_TRACE=trace.json \"$0\" scratch && grep mirror_in_scratch trace.json")
