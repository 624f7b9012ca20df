add_library(cli_test_support STATIC support/arrays.c support/spawn.c)
target_include_directories(cli_test_support PUBLIC ..)
target_compile_definitions(cli_test_support PRIVATE "GANTRY_COMMAND=\"$<TARGET_FILE:gantry_cli>\"")
target_link_libraries(cli_test_support PUBLIC gantry_test_support)

# Each file here is one program and one test.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  gantry_add_test_program(cli_${name} "${source}")
  target_link_libraries(cli_${name} PRIVATE cli_test_support)
  add_dependencies(cli_${name} gantry_cli)
  gantry_add_test(cli.${name} cli_${name})
endforeach()
