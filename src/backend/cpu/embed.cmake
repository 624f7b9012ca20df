gantry_embed(gantry_objects gantry_embedded_cpu_prelude
  backend/cpu/device/abi.h backend/cpu/device/keywords.h backend/cpu/device/maths.h
  backend/cpu/device/atomics.h backend/cpu/device/collectives.h backend/cpu/device/rows.h)
gantry_embed(gantry_objects gantry_embedded_cpu_entry backend/cpu/device/entry.h)

# Checking every access
file(GLOB check_sources CONFIGURE_DEPENDS backend/cpu/check/*.c)
target_sources(gantry_objects PRIVATE ${check_sources})
gantry_embed(gantry_objects gantry_embedded_cpu_callbacks backend/cpu/device/abi.h backend/cpu/check/device/callbacks.h)

# CUDA source
file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cpu/cuda/*.c)
target_sources(gantry_objects PRIVATE ${cuda_sources})
set(cuda_text backend/cpu/cuda/device)
gantry_embed(gantry_objects gantry_embedded_cpu_cuda_prelude
  ${cuda_text}/includes.cuh backend/cpu/device/abi.h ${cuda_text}/abi.h ${cuda_text}/basics.cuh ${cuda_text}/vectors.cuh
  compile/cuda_cxx/type_codes.cuh compile/cuda_cxx/type_fields.cuh ${cuda_text}/kernels.cuh ${cuda_text}/atomics.cuh
  ${cuda_text}/warps.cuh ${cuda_text}/maths.cuh ${cuda_text}/output.cuh)
gantry_embed(gantry_objects gantry_embedded_cpu_cuda_groups ${cuda_text}/cooperative_groups.cuh)
gantry_embed(gantry_objects gantry_embedded_cpu_cuda_assert ${cuda_text}/assert.cuh)

# The context switch doesn't keep a shadow stack, so the library must not be marked as fit for one.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(backend/cpu/context.c PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
endif()
