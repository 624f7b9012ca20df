# The suite is always built, because `gantry selftest` runs it.
file(GLOB sources CONFIGURE_DEPENDS harness/*.c checks/*.c)
add_library(gantry_conformance STATIC conformance.c ${sources})
target_include_directories(gantry_conformance PUBLIC .)
target_link_libraries(gantry_conformance PUBLIC gantry::static PRIVATE Threads::Threads m)

# kernels/ids.c becomes conformance_ids_c, which harness/programs.c lists.
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*)
foreach(file IN LISTS kernel_files)
  get_filename_component(name "${file}" NAME)
  string(MAKE_C_IDENTIFIER "conformance_${name}" symbol)
  gantry_embed(gantry_conformance ${symbol} "${file}")
endforeach()

if(GANTRY_BUILD_TESTS)
  add_executable(conformance_runner runner.c)
  target_link_libraries(conformance_runner PRIVATE gantry_conformance)
  foreach(device cpu cpu:h100 cpu:b60 cpu:mi300x cuda:0 hip:0)
    gantry_add_test(conformance.${device} conformance_runner ${device})
  endforeach()
endif()
