# gantry_embed(TARGET SYMBOL FILE...) compiles the files, one after another, into TARGET as
#
#     const char SYMBOL[];       followed by a NUL
#     const size_t SYMBOL_size;  without it
#
# TARGET's sources, in C or C++, get both from #include "SYMBOL.h". Call it in the folder that creates TARGET.
#
# gantry_embed(TARGET SYMBOL FILE FOR cpu sm_90... [OPTIONS -DTILE=16...]) embeds a bundle of the file instead, which
# `gantry build` makes with those options.

if(CMAKE_SCRIPT_MODE_FILE)
  set(hex "")
  foreach(input IN LISTS INPUTS)
    file(READ "${input}" part HEX)
    string(APPEND hex "${part}")
  endforeach()
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${hex}")
  file(WRITE "${OUTPUT}"
    "#include \"${SYMBOL}.h\"\nconst char ${SYMBOL}[] = {\n${bytes}0};\nconst size_t ${SYMBOL}_size = sizeof ${SYMBOL} - 1;\n")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)
function(gantry_embed target symbol)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "FOR;OPTIONS")
  if(NOT symbol MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR NOT given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES
     OR (given_OPTIONS AND NOT given_FOR))
    message(FATAL_ERROR "gantry_embed takes a target, a C identifier and one or more files, not: ${ARGV}")
  endif()
  set(inputs "")
  foreach(input IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(input "${input}" ABSOLUTE)
    list(APPEND inputs "${input}")
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}")
  file(CONFIGURE OUTPUT "${folder}/${symbol}.h" @ONLY CONTENT [[
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const char @symbol@[];
extern const size_t @symbol@_size;
#ifdef __cplusplus
}
#endif
]])
  target_include_directories(${target} PRIVATE "${folder}")

  if(given_FOR)
    set(bundle "${folder}/${symbol}.gantry")
    list(JOIN given_FOR "," targets)
    add_custom_command(OUTPUT "${bundle}"
      COMMAND gantry::command build ${inputs} -o "${bundle}" --for "${targets}" --depfile "${bundle}.d" ${given_OPTIONS}
      DEPENDS ${inputs} gantry::command
      DEPFILE "${bundle}.d"
      VERBATIM)
    set(inputs "${bundle}")
  endif()

  if(CMAKE_C_COMPILER_LOADED)
    set(output "${folder}/${symbol}.c")
  else()
    set(output "${folder}/${symbol}.cpp")
  endif()
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${inputs}" "-DSYMBOL=${symbol}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${inputs} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${symbol}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
cmake_policy(POP)
