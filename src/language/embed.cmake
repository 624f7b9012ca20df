embed(kernel_h ../../include/gantry/kernel.h)
embed(launch_header_h ../model/launch_header.h)
embed(scratch_zones ../model/findings.h library/scratch_zones.h)

set(cpu dialects/cpu)
embed(cpu_prelude ${cpu}/abi.h ${cpu}/keywords.h ${cpu}/maths.h ${cpu}/atomics.h ${cpu}/collectives.h ${cpu}/rows.h)
embed(cpu_entry ${cpu}/entry.h)

# The language ends by opening the user's namespace. HIP has mixed maths of its own, which Gantry's hide by standing there.
set(cxx dialects/cuda_cxx)
set(cxx_language ${cxx}/basics.cuh ${cxx}/atomics.cuh ${cxx}/collectives.cuh ${cxx}/grid.cuh ${cxx}/grid_reduction.cuh
  ${cxx}/items.cuh)
set(cxx_maths ${cxx}/maths_names.cuh ${cxx}/maths.cuh)
embed(cuda_prelude dialects/cuda/macros.cuh dialects/cuda/primitives.cuh ${cxx_maths} ${cxx_language})
embed(hip_prelude dialects/hip/macros.cuh dialects/hip/atomics.cuh dialects/hip/primitives.cuh ${cxx_language}
  ${cxx_maths} dialects/hip/user.cuh)
embed(cuda_cxx_entry ${cxx}/entry.cuh)

set(cl dialects/opencl_c)
include("${CMAKE_CURRENT_LIST_DIR}/${cl}/names.cmake")
set(names "${CMAKE_CURRENT_BINARY_DIR}/embedded/opencl_c_names.cl")
gantry_write_opencl_c_names("${names}")
embed(opencl_c_prelude ${cl}/dialect.cl ${cl}/atomics.cl ${cl}/collectives.cl ${cl}/grid.cl ${cl}/items.cl ${cl}/maths.cl
  ${names})
embed(opencl_c_entry ${cl}/entry.cl)
