# The command, with each vendor's library replaced in turn by one that can't be used.
if(NOT TARGET opencl_test_driver)
  gantry_skip_uninstalled(drivers.broken "OpenCL's headers and loader")
  return()
endif()
add_library(hollow_driver SHARED hollow.c)
set_target_properties(hollow_driver PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 6)
gantry_add_test_program(drivers_broken broken.c)
target_link_libraries(drivers_broken PRIVATE cli_test_support)
target_compile_definitions(drivers_broken PRIVATE "HOLLOW_DRIVER=\"$<TARGET_FILE:hollow_driver>\"")
add_dependencies(drivers_broken gantry_cli hollow_driver opencl_test_driver)
gantry_add_test(drivers.broken drivers_broken)
set_property(TEST drivers.broken APPEND PROPERTY ENVIRONMENT
  "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/drivers/opencl/vendors/"
  "LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/drivers/opencl/leaks.txt:print_suppressions=0")
