# Compiles through ccache where there is one, in such a way that checkouts in different folders share its results.
find_program(GANTRY_CCACHE ccache)
if(NOT GANTRY_CCACHE OR (CMAKE_C_COMPILER_LAUNCHER AND NOT CMAKE_C_COMPILER_LAUNCHER MATCHES "(^|/)ccache$"))
  return()
endif()
get_filename_component(checkout "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(CMAKE_C_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${checkout}" "${GANTRY_CCACHE}")
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
# Debugging information names no checkout, so a debugger finds the sources from the top of whichever it runs in.
add_compile_options("-fdebug-prefix-map=${checkout}=.")
