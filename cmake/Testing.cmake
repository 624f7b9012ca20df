# Helpers for declaring tests. A test that exits with 77 is skipped, and `make test` records its reason.

find_package(CUDAToolkit QUIET)
include("${CMAKE_CURRENT_LIST_DIR}/Rocm.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Tiers.cmake")
find_path(GANTRY_OPENCL_INCLUDE_DIR CL/cl.h)
find_library(GANTRY_OPENCL_LIBRARY OpenCL)
find_file(GANTRY_POCL_ICD pocl.icd PATHS /etc/OpenCL/vendors NO_DEFAULT_PATH)

# Vendors' compilers are slow to start, and leak, so a test sees no OpenCL driver unless it names one. NVIDIA's
# loader needs a slash at the end of OCL_ICD_VENDORS.
set(GANTRY_NO_OPENCL_DRIVERS "${PROJECT_BINARY_DIR}/no-opencl-drivers")
file(MAKE_DIRECTORY "${GANTRY_NO_OPENCL_DRIVERS}")

# Intel's compiler needs a library preloaded and deletes with a wrong size, and PoCL's threads crash the leak checker's
# record of their storage.
set(GANTRY_ASAN_FOR_VENDORS ASAN_OPTIONS=verify_asan_link_order=0:new_delete_type_mismatch=0:intercept_tls_get_addr=0)

# A sanitized build shares the plain one's kernel caches, and its samples.
get_filename_component(GANTRY_SHARED_DIR "${PROJECT_BINARY_DIR}/${GANTRY_PLAIN_BUILD}" ABSOLUTE)

configure_file("${CMAKE_CURRENT_LIST_DIR}/TestEnvironment.cmake.in" TestEnvironment.cmake @ONLY)
set(GANTRY_TEST_ENVIRONMENT
  "GANTRY_CACHE_DIR=${GANTRY_SHARED_DIR}/test-cache" "GANTRY_TUNING_DIR=${PROJECT_BINARY_DIR}/test-tuning"
  "OCL_ICD_VENDORS=${GANTRY_NO_OPENCL_DRIVERS}/"
  # AddressSanitizer won't have the way in which Intel's Level Zero driver opens libraries.
  NEOReadDebugKeys=1 DisableDeepBind=1)
if(TARGET CUDA::nvrtc)
  get_filename_component(nvrtc_folder "${CUDA_nvrtc_LIBRARY}" DIRECTORY)
  get_filename_component(cuda_home "${nvrtc_folder}" DIRECTORY)
  list(APPEND GANTRY_TEST_ENVIRONMENT "CUDA_HOME=${cuda_home}")
endif()

# gantry_add_test(NAME COMMAND...) runs a command with its caches inside the build folder, and few of the machine's
# variables. It sees the machine's GPUs only if tests/tiers.cmake says so.
function(gantry_add_test name program)
  add_test(NAME ${name} COMMAND "${program}" ${ARGN})
  set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/TestEnvironment.cmake")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${GANTRY_TEST_ENVIRONMENT}")
  gantry_place_test(${name} "${program}")
  get_test_property(${name} LABELS labels)
  if(NOT "gpu" IN_LIST labels)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
      CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 ZE_ENABLE_ALT_DRIVERS=/dev/null)
  endif()
endfunction()

# gantry_add_sample(OUTPUT FILE... DEPENDS FILE... COMMAND ...) makes files that no sanitizer changes, as with nvcc. A
# sanitized build copies the plain one's.
function(gantry_add_sample)
  cmake_parse_arguments(PARSE_ARGV 0 sample "" "" "OUTPUT;DEPENDS;COMMAND")
  if(NOT GANTRY_PLAIN_BUILD)
    add_custom_command(${ARGN} VERBATIM)
    return()
  endif()
  file(RELATIVE_PATH folder "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
  list(TRANSFORM sample_OUTPUT PREPEND "${GANTRY_SHARED_DIR}/${folder}/" OUTPUT_VARIABLE originals)
  set(commands "")
  foreach(original copy IN ZIP_LISTS originals sample_OUTPUT)
    list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E copy "${original}" "${copy}")
  endforeach()
  add_custom_command(OUTPUT ${sample_OUTPUT} DEPENDS ${originals} ${commands} VERBATIM)
endfunction()

# gantry_use_opencl_driver(TEST ICD_FILE [NAME=VALUE...]) gives a test that one driver, and these settings.
function(gantry_use_opencl_driver name icd_file)
  set(folder "${PROJECT_BINARY_DIR}/opencl-drivers/${name}")
  configure_file("${icd_file}" "${folder}/driver.icd" COPYONLY)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT "OCL_ICD_VENDORS=${folder}/"
    "POCL_CACHE_DIR=${GANTRY_SHARED_DIR}/test-pocl-cache"
    "LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/drivers/opencl/leaks.txt:print_suppressions=0" ${ARGN})
  if(GANTRY_SANITIZE)
    set(shallow level_zero_shallow_binding)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${GANTRY_ASAN_FOR_VENDORS}
      LD_PRELOAD=$<$<TARGET_EXISTS:${shallow}>:$<TARGET_FILE:${shallow}>>)
  endif()
endfunction()

# gantry_skip_test(NAME REASON) stands for a test that can't be built, for want of hardware or data.
function(gantry_skip_test name reason)
  gantry_add_test(${name} sh -c "echo \"skipped: $0\" && exit 77" "${reason}")
endfunction()

# gantry_skip_uninstalled(NAME PART) stands for a test that needs a part which scripts/install-packages provides.
function(gantry_skip_uninstalled name part)
  if(GANTRY_FORBID_SKIPS)
    message(SEND_ERROR "The test ${name} needs ${part}; run scripts/install-packages")
  endif()
  gantry_skip_test(${name} "needs ${part}")
endfunction()

# gantry_add_sycl_program(TARGET SOURCE OPTION...) builds a program with DPC++, named for its source.
function(gantry_add_sycl_program target source)
  get_filename_component(name "${source}" NAME_WE)
  add_custom_command(OUTPUT ${name} DEPENDS "${source}" VERBATIM
    COMMAND "${GANTRY_DPCPP_DIR}/bin/icpx" -fsycl -O2 -Wall -Wextra $<$<BOOL:${GANTRY_WERROR}>:-Werror> ${ARGN}
      "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${name} "-Wl,-rpath,${GANTRY_DPCPP_DIR}/lib" COMMAND_EXPAND_LISTS)
  add_custom_target(${target} ALL DEPENDS ${name})
  add_dependencies(${target} ur_adapter_gantry)
endfunction()

# gantry_add_test_program(TARGET SOURCE...) builds a program with tests/support and the library's internal headers.
function(gantry_add_test_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE gantry_test_support)
endfunction()
