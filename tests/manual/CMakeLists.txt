# The examples in the README and the manual. Each block becomes a file, such as graphs-1.c for that page's first.
set(blocks "${CMAKE_CURRENT_BINARY_DIR}/blocks")
file(READ examples.c tests)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS examples.c)

# A new block of C or CUDA needs its test. A transcript that needs no file is one by itself.
function(take_block name language text)
  if(language MATCHES "^(c|cuda)$")
    string(REPLACE cuda cu extension ${language})
    file(GENERATE OUTPUT "${blocks}/${name}.${extension}" CONTENT "${text}")
    if(NOT name MATCHES "^README-[12]$" AND NOT tests MATCHES "${name}\\.${extension}")
      gantry_add_test(manual.${name} sh -c "echo 'examples.c has no test of this example' && exit 1")
    endif()
  elseif(language STREQUAL opencl)
    file(GENERATE OUTPUT "${blocks}/${name}.cl" CONTENT "${text}")
    if(GANTRY_POCL_ICD)
      gantry_add_test(manual.${name} gantry_cli inspect "${blocks}/${name}.cl")
      gantry_use_opencl_driver(manual.${name} "${GANTRY_POCL_ICD}")
    else()
      gantry_skip_uninstalled(manual.${name} PoCL)
    endif()
  elseif(text MATCHES "^\\$ gantry plan --")
    file(GENERATE OUTPUT "${blocks}/${name}.txt" CONTENT "${text}")
    gantry_add_test(manual.${name} "${CMAKE_CURRENT_SOURCE_DIR}/transcript.sh" $<TARGET_FILE:gantry_cli>
      "${blocks}/${name}.txt")
  endif()
endfunction()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/README.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  get_filename_component(topic "${page}" NAME_WE)
  file(READ "${page}" rest)
  set(number 0)
  while(rest MATCHES "\n```([a-z]*)\n([^`]*)```(.*)")
    set(rest "${CMAKE_MATCH_3}")
    math(EXPR number "${number} + 1")
    take_block(${topic}-${number} "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
  endwhile()
endforeach()

gantry_add_test_program(manual_examples examples.c)
target_include_directories(manual_examples PRIVATE "${blocks}")
target_compile_definitions(manual_examples PRIVATE "BLOCKS=\"${blocks}/\"")
gantry_embed(manual_examples saxpy_source "${PROJECT_SOURCE_DIR}/examples/kernels/saxpy.c")
gantry_add_test(manual.examples manual_examples)

# The README's program keeps its handles until it ends, as short programs do.
add_executable(manual_readme "${blocks}/README-2.c")
target_link_libraries(manual_readme PRIVATE gantry::gantry)
gantry_add_test(manual.readme sh -c "cp \"$1\" squares.c && [ \"$(ASAN_OPTIONS=detect_leaks=0 \"$0\")\" = 999998000001 ]"
  $<TARGET_FILE:manual_readme> "${blocks}/README-1.c")

gantry_add_test(manual.links "${CMAKE_CURRENT_SOURCE_DIR}/links.sh" "${PROJECT_SOURCE_DIR}")
