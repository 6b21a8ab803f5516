# Man pages, made from each command's help, and completion.
find_program(SWELL_HELP2MAN help2man)
set(pages)
function(add_man_page name target summary component)
  if(NOT SWELL_HELP2MAN)
    return()
  endif()
  add_custom_command(OUTPUT ${name}.1
    COMMAND ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:$<TARGET_FILE_DIR:${target}>
      ${SWELL_HELP2MAN} --no-info --source=Swell --version-string=${PROJECT_VERSION} --name=${summary} -o ${name}.1 ${ARGN}
    DEPENDS ${target}
    VERBATIM)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.1 DESTINATION share/man/man1 COMPONENT ${component} OPTIONAL)
  set(pages ${pages} ${name}.1 PARENT_SCOPE)
endfunction()

if(SWELL_BUILD_COMPILER)
  add_man_page(swellcc swellcc "compile C with wavefront directives" compiler --help-option=--swell-help swellcc)
  add_man_page(swellc++ swellcxx "compile C++ with wavefront directives" compiler --help-option=--swell-help swellc++)
  foreach(name swellcc swellc++)
    install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${name} COMPONENT compiler)
  endforeach()
endif()
if(SWELL_BUILD_APPS)
  add_man_page(swell swell_command "applications of wavefront sweeps" applications swell)
  foreach(entry "align:align sequences exactly" "machine:measure a machine" "minisweep:run the Minisweep problem"
      "solve:solve a sparse system" "trace:explain a timeline" "transport:solve a transport problem"
      "tune:find the best ranks, threads and tiles" "wavebench:time annotated kernels")
    string(REGEX MATCH "(.*):(.*)" _ ${entry})
    add_man_page(swell-${CMAKE_MATCH_1} swell_command ${CMAKE_MATCH_2} applications "swell ${CMAKE_MATCH_1}")
  endforeach()
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME swell COMPONENT applications)
endif()
add_custom_target(swell_man_pages ALL DEPENDS ${pages})

install(DIRECTORY ../docs ../examples DESTINATION share/doc/swell COMPONENT library PATTERN CMakeLists.txt EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE DESTINATION share/doc/swell COMPONENT library)
