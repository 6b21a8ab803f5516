add_executable(paths paths.c)
target_link_libraries(paths PRIVATE Swell::swell)
add_test(NAME example.paths COMMAND paths)
set_tests_properties(example.paths PROPERTIES PASS_REGULAR_EXPRESSION "^331976\n$")  # 1998 choose 999

find_program(SWELL_GFORTRAN gfortran)
if(SWELL_GFORTRAN)
  add_custom_command(OUTPUT relax_fortran
    COMMAND ${SWELL_GFORTRAN} -O3 -std=f2018 -Wall -Wextra -Wno-unused-dummy-argument -Werror -fopenmp
      ${PROJECT_SOURCE_DIR}/include/swell/swell.f90 ${CMAKE_CURRENT_SOURCE_DIR}/relax.f90 $<TARGET_FILE:swell> -lstdc++
      -o relax_fortran
    DEPENDS ${PROJECT_SOURCE_DIR}/include/swell/swell.f90 relax.f90 swell
    VERBATIM)
  add_custom_target(fortran_example ALL DEPENDS relax_fortran)
  add_test(NAME example.fortran COMMAND ${CMAKE_CURRENT_BINARY_DIR}/relax_fortran)
  set_tests_properties(example.fortran PROPERTIES PASS_REGULAR_EXPRESSION "^Equal results.*x = 1.0 2.0 3.0\nrow 2 ")
endif()
