# Defines gantry_source_digest, which changes with any file of the library, for the compile cache's keys.
if(CMAKE_SCRIPT_MODE_FILE)
  file(STRINGS "${LIST}" files ENCODING UTF-8)
  foreach(file IN LISTS files)
    file(SHA256 "${file}" part)
    string(APPEND parts "${part}")
  endforeach()
  string(SHA256 digest "${parts}")
  file(WRITE "${OUTPUT}" "const char gantry_source_digest[] = \"${digest}\";\n")
  return()
endif()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  *.c *.h *.cuh *.cl *.ptx *.cmake ../include/*.h)
list(JOIN files "\n" lines)
file(CONFIGURE OUTPUT source_digest.txt CONTENT "${lines}" @ONLY)
set(output "${CMAKE_CURRENT_BINARY_DIR}/source_digest.c")
add_custom_command(OUTPUT "${output}" DEPENDS ${files} "${CMAKE_CURRENT_BINARY_DIR}/source_digest.txt"
  COMMAND "${CMAKE_COMMAND}" "-DLIST=${CMAKE_CURRENT_BINARY_DIR}/source_digest.txt" "-DOUTPUT=${output}"
          -P "${CMAKE_CURRENT_LIST_FILE}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
target_sources(gantry_objects PRIVATE "${output}")
