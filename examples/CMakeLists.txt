add_executable(edit_distance edit_distance.cpp)
target_link_libraries(edit_distance PRIVATE Swell::swell)
add_test(NAME example.edit_distance COMMAND edit_distance)
set_tests_properties(example.edit_distance PROPERTIES PASS_REGULAR_EXPRESSION "^distance 1500\n$")

if(SWELL_BUILD_COMPILER)
  # The serial build. The test builds it again with swellcc, and compares the two.
  add_executable(relax_serial relax.c)
  target_compile_options(relax_serial PRIVATE -Wno-unknown-pragmas)
  add_test(NAME example.demo COMMAND ${PROJECT_SOURCE_DIR}/scripts/demo.sh ${PROJECT_BINARY_DIR})
endif()
