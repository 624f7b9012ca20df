file(GLOB sources CONFIGURE_DEPENDS *.c commands/*.c)
add_executable(gantry_cli ${sources})
target_include_directories(gantry_cli PRIVATE .)
target_link_libraries(gantry_cli PRIVATE gantry_conformance gantry::static m)
set_target_properties(gantry_cli PROPERTIES OUTPUT_NAME gantry EXPORT_NAME command
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_executable(gantry::command ALIAS gantry_cli)
