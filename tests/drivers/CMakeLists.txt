add_subdirectory(cuda)
add_subdirectory(hip)
add_subdirectory(level_zero)
add_subdirectory(opencl)
add_subdirectory(broken) # uses the OpenCL test driver
