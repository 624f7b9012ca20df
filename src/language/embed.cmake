embed(kernel_h ../../include/gantry/kernel.h)
embed(launch_header_h ../model/launch_header.h)
embed(scratch_zones ../model/findings.h library/scratch_zones.h)

embed(library library/numbers.h library/conversions.h library/maths.h
      library/sub_groups.h library/groups.h library/scans.h library/grid.h library/grid_reduction.h
      library/accumulators.h library/range_reduction.h library/log.h)
embed(serial_library library/serial.h)
set(gpu ../model/log.h library/primitives.h library/items.h library/sweeps.h)

set(cpu dialects/cpu)
embed(cpu_prelude ${cpu}/abi.h ${cpu}/basics.h ../model/log.h library/primitives.h ${cpu}/rows.h ${cpu}/split.h)
embed(cpu_primitives ${cpu}/primitives.h ${cpu}/numbers.h ${cpu}/reductions.h ${cpu}/collectives.h)
embed(cpu_entry ${cpu}/entry.h)

# HIP has mixed maths of its own, which Gantry's hide by standing in the user's namespace.
set(cxx dialects/cuda_cxx)
embed(cuda_prelude dialects/cuda/macros.cuh ${cxx}/basics.cuh ${gpu} ${cxx}/maths_names.cuh ${cxx}/maths.cuh)
embed(cuda_primitives dialects/cuda/primitives.cuh dialects/cuda/numbers.cuh ${cxx}/primitives.cuh ${cxx}/numbers.cuh)
embed(cuda_opening ${cxx}/opening.cuh)
embed(hip_prelude dialects/hip/macros.cuh dialects/hip/atomics.cuh ${cxx}/basics.cuh ${gpu})
embed(hip_primitives dialects/hip/primitives.cuh dialects/hip/numbers.cuh ${cxx}/primitives.cuh ${cxx}/numbers.cuh)
embed(hip_opening ${cxx}/opening.cuh ${cxx}/maths_names.cuh ${cxx}/maths.cuh dialects/hip/opening.cuh)
embed(cuda_cxx_entry ${cxx}/entry.cuh)

set(cl dialects/opencl_c)
embed(opencl_c_prelude ${cl}/basics.cl ${gpu} ${cl}/arguments.cl)
embed(opencl_c_primitives ${cl}/primitives.cl ${cl}/numbers.cl ${cl}/pointers.cl)
embed(opencl_c_entry ${cl}/entry.cl)
