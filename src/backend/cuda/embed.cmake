set(device "${CMAKE_CURRENT_LIST_DIR}/device")
gantry_embed(gantry_objects gantry_embedded_cuda_prelude
  ${device}/basics.cuh ${device}/maths.cuh ${device}/atomics.cuh ${device}/collectives.cuh ${device}/grid.cuh
  ${device}/grid_reduction.cuh ${device}/items.cuh)
gantry_embed(gantry_objects gantry_embedded_cuda_entry ${device}/entry.cuh)
gantry_embed(gantry_objects gantry_embedded_cuda_c_library ${device}/maths.cuh ${device}/c_library.cuh)
