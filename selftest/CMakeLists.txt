# The conformance suite, which `gantry selftest` and the tests run.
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
