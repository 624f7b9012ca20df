add_executable(conformance_runner runner.c)
target_link_libraries(conformance_runner PRIVATE gantry_conformance)
foreach(device cpu cpu:h100 cpu:b60 cpu:mi300x cuda:0 hip:0)
  gantry_add_test(conformance.${device} conformance_runner ${device})
endforeach()

# The suite finds nothing with the sanitizer on. The planted faults choose their own mode, and have run above.
foreach(mode guards full)
  foreach(device cpu:h100 cuda:0)
    gantry_add_test(conformance.${device}.${mode} conformance_runner ${device} --except faults.)
    set_property(TEST conformance.${device}.${mode} APPEND PROPERTY ENVIRONMENT GANTRY_CHECK=${mode})
  endforeach()
endforeach()

find_program(GANTRY_CLANG clang)
find_program(GANTRY_CLANG_CXX clang++)
if(GANTRY_CLANG AND GANTRY_CLANG_CXX)
  gantry_add_test(conformance.cpu.full_with_clang conformance_runner cpu faults.full)
  set_property(TEST conformance.cpu.full_with_clang APPEND PROPERTY ENVIRONMENT
    "GANTRY_CC=${GANTRY_CLANG}" "GANTRY_CXX=${GANTRY_CLANG_CXX}")
else()
  gantry_skip_uninstalled(conformance.cpu.full_with_clang Clang)
endif()

add_executable(conformance_no_pinned_memory runner.c no_pinned_memory.c)
target_include_directories(conformance_no_pinned_memory PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(conformance_no_pinned_memory PRIVATE gantry_conformance)
target_link_options(conformance_no_pinned_memory PRIVATE LINKER:--wrap=gantry_check_insert)
gantry_add_test(conformance.cpu.no_pinned_memory conformance_no_pinned_memory cpu faults.guards.c.)
