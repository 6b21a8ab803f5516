# Each checks its own result, and must print on six ranks what it prints on one.
function(add_rank_example name)
  add_executable(ranks_${name} ${name}.cpp)
  set_target_properties(ranks_${name} PROPERTIES OUTPUT_NAME ${name})
  target_compile_options(ranks_${name} PRIVATE -Wno-psabi)
  target_link_libraries(ranks_${name} PRIVATE Swell::mpi)
  add_test(NAME example.ranks.${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/mpi/same_output 6 $<TARGET_FILE:ranks_${name}> ${ARGN})
  set_tests_properties(example.ranks.${name} PROPERTIES PROCESSORS 2)
endfunction()

add_rank_example(dynamics 5 30)
add_rank_example(face_sweep)
add_rank_example(finite_elements 13)
add_rank_example(stencil 11 3 4)
