set(device "${CMAKE_CURRENT_LIST_DIR}/device")
gantry_embed(gantry_objects gantry_embedded_cuda_prelude
  ${device}/macros.cuh ${device}/primitives.cuh ${cuda_cxx_maths} ${cuda_cxx_language})
gantry_embed(gantry_objects gantry_embedded_cuda_c_library
  ${device}/macros.cuh ${cuda_cxx_maths} ${cuda_cxx}/c_library.cuh)
gantry_embed(gantry_objects gantry_embedded_ptx_checks compile/device/checks.ptx)
