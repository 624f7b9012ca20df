include("${CMAKE_CURRENT_LIST_DIR}/names.cmake")
set(names "${CMAKE_CURRENT_BINARY_DIR}/embedded/opencl_c_names.cl")
gantry_write_opencl_c_names("${names}")

set(device "${CMAKE_CURRENT_LIST_DIR}/device")
gantry_embed(gantry_objects gantry_embedded_opencl_c_prelude
  ${device}/dialect.cl ${device}/atomics.cl ${device}/collectives.cl ${device}/grid.cl ${device}/items.cl
  ${device}/maths.cl ${names})
gantry_embed(gantry_objects gantry_embedded_opencl_c_entry ${device}/entry.cl)
