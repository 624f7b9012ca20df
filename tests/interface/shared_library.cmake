# The shared library exports the functions of the public headers and nothing else, and needs only the C library.
cmake_minimum_required(VERSION 3.20)

file(GLOB_RECURSE headers "${INCLUDE}/*.h")
execute_process(COMMAND "${CMAKE_COMMAND}" -E cat ${headers} OUTPUT_VARIABLE header COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\nGANTRY_API [^(]+" declared "${header}")
list(TRANSFORM declared REPLACE ".*[ *]" "")

execute_process(COMMAND "${NM}" --dynamic --defined-only "${LIBRARY}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${symbols}")
list(TRANSFORM exported STRIP)

foreach(name IN LISTS exported)
  if(NOT name MATCHES "^gantry_" OR NOT name IN_LIST declared)
    message(SEND_ERROR "The library exports ${name}, which is not part of the API")
  endif()
endforeach()
foreach(name IN LISTS declared)
  if(NOT name IN_LIST exported)
    message(SEND_ERROR "The header declares ${name}, which the library doesn't export")
  endif()
endforeach()

# The loader is part of the C library, and before glibc 2.34 so were these separate files.
execute_process(COMMAND "${OBJDUMP}" -p "${LIBRARY}" OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${headers}")
list(TRANSFORM needed REPLACE "NEEDED +" "")
if(NOT needed MATCHES "libc\\.")
  message(SEND_ERROR "The C library is missing from what the library needs: ${needed}")
endif()
list(FILTER needed EXCLUDE REGEX "^(libc\\.|libpthread\\.|libdl\\.|ld-)")
if(needed)
  message(SEND_ERROR "The library needs more than the C library: ${needed}")
endif()
