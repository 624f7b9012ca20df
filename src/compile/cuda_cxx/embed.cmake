# The lists from which back ends make their texts. The language ends by opening the user's namespace.
set(cuda_cxx "${CMAKE_CURRENT_LIST_DIR}")
set(cuda_cxx_language ${cuda_cxx}/basics.cuh ${cuda_cxx}/atomics.cuh ${cuda_cxx}/collectives.cuh ${cuda_cxx}/grid.cuh
  ${cuda_cxx}/grid_reduction.cuh ${cuda_cxx}/items.cuh)
set(cuda_cxx_maths ${cuda_cxx}/maths_names.cuh ${cuda_cxx}/maths.cuh)
gantry_embed(gantry_objects gantry_embedded_cuda_cxx_entry ${cuda_cxx}/entry.cuh)
gantry_embed(gantry_objects gantry_embedded_type_probes ${cuda_cxx}/type_codes.cuh
  ${cuda_cxx}/type_fields.cuh ${cuda_cxx}/type_probes.cuh)
