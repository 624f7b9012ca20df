set(device "${CMAKE_CURRENT_LIST_DIR}/device")
# HIP has mixed maths of its own, which Gantry's hide by standing in the user's namespace.
gantry_embed(gantry_objects gantry_embedded_hip_prelude
  ${device}/macros.cuh ${device}/atomics.cuh ${device}/primitives.cuh ${cuda_cxx_language} ${cuda_cxx_maths}
  ${device}/user.cuh)
gantry_embed(gantry_objects gantry_embedded_hip_native_prelude ${device}/atomics.cuh ${device}/assert.cuh)
gantry_embed(gantry_objects gantry_embedded_hip_c_library
  ${device}/macros.cuh ${cuda_cxx}/maths_names.cuh ${cuda_cxx}/c_library.cuh ${device}/assert.cuh)
