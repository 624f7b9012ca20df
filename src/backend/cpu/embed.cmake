gantry_embed(gantry_objects gantry_embedded_cpu_prelude
  backend/cpu/device/abi.h backend/cpu/device/maths.h backend/cpu/device/atomics.h backend/cpu/device/collectives.h
  backend/cpu/device/rows.h)
gantry_embed(gantry_objects gantry_embedded_cpu_entry backend/cpu/device/entry.h)

# The context switch doesn't keep a shadow stack, so the library must not be marked as fit for one.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(backend/cpu/context.c PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
endif()
