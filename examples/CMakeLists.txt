add_executable(edit_distance edit_distance.cpp)
target_link_libraries(edit_distance PRIVATE Swell::swell)
add_test(NAME example.edit_distance COMMAND edit_distance)
set_tests_properties(example.edit_distance PROPERTIES PASS_REGULAR_EXPRESSION "^distance 1500\n$")

add_executable(face_sweep face_sweep.cpp)
target_link_libraries(face_sweep PRIVATE Swell::swell)
add_test(NAME example.face_sweep COMMAND face_sweep)
set_tests_properties(example.face_sweep PROPERTIES PASS_REGULAR_EXPRESSION "^flux at the centre 0.572\n$")

if(SWELL_BUILD_COMPILER)
  # The serial build. The test builds it again with swellcc, and compares the two.
  add_executable(relax_serial relax.c)
  target_compile_options(relax_serial PRIVATE -Wno-unknown-pragmas)
  add_test(NAME example.demo COMMAND ${PROJECT_SOURCE_DIR}/scripts/demo.sh ${PROJECT_BINARY_DIR})

  add_executable(patches_serial patches.c)
  target_compile_options(patches_serial PRIVATE -ffp-contract=off -Wno-unknown-pragmas)
  swell_object(patches patches patches.c -O3 -ffp-contract=off)
  add_executable(patches ${patches})
  set_target_properties(patches PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(patches PRIVATE Swell::runtime)
  add_test(NAME example.patches COMMAND sh -c [[test "$("$0" 2)" = "$("$1" 2 || echo failed)"]]
    $<TARGET_FILE:patches> $<TARGET_FILE:patches_serial>)

  add_executable(gauss_seidel_serial gauss_seidel.c)
  target_compile_options(gauss_seidel_serial PRIVATE -O3 -march=native -ffp-contract=off -Wno-unknown-pragmas)
  swell_object(gauss_seidel gauss_seidel gauss_seidel.c -O3 -march=native -ffp-contract=off)
  add_executable(gauss_seidel ${gauss_seidel})
  set_target_properties(gauss_seidel PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(gauss_seidel PRIVATE Swell::runtime)
  add_test(NAME example.gauss_seidel COMMAND sh -c [[test "$("$0" 37)" = "$("$1" 37 || echo failed)"]]
    $<TARGET_FILE:gauss_seidel> $<TARGET_FILE:gauss_seidel_serial>)

  # The serial build, for tests/compiler/trellis_test.cpp.
  add_executable(trellis_serial trellis/main.c trellis/particles.c trellis/search.c trellis/tracking.c)
  target_compile_options(trellis_serial PRIVATE -ffp-contract=off -Wno-unknown-pragmas)

  swell_object(minisweep minisweep minisweep.c -O3 -march=native -mprefer-vector-width=512)
  add_executable(minisweep_directives ${minisweep})
  set_target_properties(minisweep_directives PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(minisweep_directives PRIVATE Swell::runtime)
  add_test(NAME example.minisweep COMMAND minisweep_directives 13 10 12 11 9 4 rough)
  set_tests_properties(example.minisweep PROPERTIES ENVIRONMENT SWELL_VERBOSE=1
    PASS_REGULAR_EXPRESSION "a batch of 8 sweeps.*Normsq result: 5.18713436e\\+20")
endif()

if(SWELL_BUILD_APPS)
  add_subdirectory(languages)
  add_subdirectory(spaces)
endif()
if(SWELL_HAS_MPI)
  add_subdirectory(ranks)
endif()
