# The Level Zero back end, through each real loader: against Intel's real driver with no GPU behind it, and against a
# test driver. Kernels are compiled by the real ocloc.
find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/ze_ddi.h)
find_library(LEVEL_ZERO_INTEL_DRIVER libze_intel_gpu.so.1)
find_program(OCLOC ocloc)
if(NOT LEVEL_ZERO_INCLUDE_DIR OR NOT LEVEL_ZERO_INTEL_DRIVER OR NOT OCLOC)
  gantry_skip_uninstalled(drivers.level_zero "Level Zero's headers, and Intel's driver and compiler")
  return()
endif()

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_library(level_zero_test_driver SHARED ${driver_sources})
target_include_directories(level_zero_test_driver PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(level_zero_test_driver SYSTEM PUBLIC "${LEVEL_ZERO_INCLUDE_DIR}")
target_link_libraries(level_zero_test_driver PRIVATE gantry_static)
target_link_options(level_zero_test_driver PRIVATE LINKER:--exclude-libs,ALL)

# The loader opens this front, which fills its tables from the test driver that the program is linked to. In that
# library, the same names would displace the loader's own, and its validation with them. An old loader wants every
# table, even those that stay empty.
set(front "")
foreach(api ze zet zes)
  file(STRINGS "${LEVEL_ZERO_INCLUDE_DIR}/level_zero/${api}_ddi.h" lines REGEX "^${api}Get[A-Za-z]+ProcAddrTable")
  foreach(line IN LISTS lines)
    string(APPEND front "int ${line}int, void *), __attribute__((weak)) test_${line}int, void *);\n")
    string(REPLACE "(" "" name "${line}")
    string(APPEND front "int ${name}(int v, void *table) { return test_${name} ? test_${name}(v, table) : 0; }\n")
  endforeach()
endforeach()
file(GENERATE OUTPUT front.c CONTENT "${front}")
add_library(level_zero_test_front MODULE "${CMAKE_CURRENT_BINARY_DIR}/front.c")

set(compile "${OCLOC}" -q -file "${CMAKE_CURRENT_SOURCE_DIR}/kernels/native.cl" -device pvc --format zebin
  -options -cl-kernel-arg-info -output_no_suffix -output)
add_custom_command(OUTPUT native bare DEPENDS kernels/native.cl VERBATIM
  COMMAND ${compile} native COMMAND ${compile} bare -exclude_ir)

add_custom_target(level_zero_tests DEPENDS level_zero_test_front)
foreach(name queues launches failures intel_queries intel_launches)
  gantry_add_test_program(drivers_level_zero_${name} ${name}.c support/fixture.c)
  add_dependencies(level_zero_tests drivers_level_zero_${name})
  if(NOT name MATCHES "^intel")
    target_sources(drivers_level_zero_${name} PRIVATE ../cuda/support/seams.c)
    target_link_libraries(drivers_level_zero_${name} PRIVATE level_zero_test_driver)
    target_link_options(drivers_level_zero_${name} PRIVATE
      LINKER:--wrap=dlopen,--wrap=dlsym,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)
  endif()
endforeach()
target_sources(drivers_level_zero_intel_queries PRIVATE native)
target_link_libraries(drivers_level_zero_intel_queries PRIVATE cli_test_support)
add_dependencies(drivers_level_zero_intel_queries gantry_cli)
target_compile_definitions(drivers_level_zero_intel_queries PRIVATE "BUILT=\"${CMAKE_CURRENT_BINARY_DIR}/\"")

# Intel's driver writes its commands to a file instead of a GPU, for a device with the shape of an Arc Pro B60.
set(simulated ZE_ENABLE_ALT_DRIVERS=${LEVEL_ZERO_INTEL_DRIVER} NEOReadDebugKeys=1 SetCommandStreamReceiver=1
  AUBDumpCaptureFileName=/dev/null ProductFamilyOverride=pvc HardwareInfoOverride=5x4x8)

if(GANTRY_SANITIZE)
  add_library(level_zero_shallow_binding MODULE support/shallow_binding.c)
  # ocloc inherits it, and has no sanitizer.
  target_compile_options(level_zero_shallow_binding PRIVATE -fno-sanitize=all)
  target_link_options(level_zero_shallow_binding PRIVATE -fno-sanitize=all)
  add_dependencies(level_zero_tests level_zero_shallow_binding)
  set(sanitized LD_PRELOAD=$<TARGET_FILE:level_zero_shallow_binding> ${GANTRY_ASAN_FOR_VENDORS}
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt:print_suppressions=0")
endif()

# add_loader_tests(LOADER VARIABLE=VALUE...)
function(add_loader_tests loader)
  foreach(name queues launches failures intel_queries intel_launches)
    set(driver ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:level_zero_test_front>)
    if(name MATCHES "^intel")
      set(driver ${simulated})
    endif()
    set(test drivers.level_zero.${name}.${loader}_loader)
    gantry_add_test(${test} drivers_level_zero_${name})
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
      ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 ${driver} ${sanitized} ${ARGN})
    if(name STREQUAL "intel_launches") # it can release nothing
      set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
    endif()
    # The second loader then finds the kernels in the cache.
    set_property(TEST ${test} PROPERTY RESOURCE_LOCK level_zero_${name})
  endforeach()
endfunction()

add_loader_tests(system)
find_path(LEVEL_ZERO_NEW_LOADER_DIR libze_loader.so.1 PATHS ENV GANTRY_LEVEL_ZERO_PREFIX PATH_SUFFIXES lib
  NO_DEFAULT_PATH)
if(LEVEL_ZERO_NEW_LOADER_DIR)
  add_loader_tests(new TEST_NEW_LOADER=1 "LD_LIBRARY_PATH=${LEVEL_ZERO_NEW_LOADER_DIR}")
else()
  gantry_skip_uninstalled(drivers.level_zero.new_loader "a recent Level Zero loader")
endif()
