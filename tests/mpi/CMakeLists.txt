# These tests set a view that no rank could own, or capture one. ranks_test.cpp has their counterparts.
set(unshared Sweep.VectorsIndicesAndReductions:Sweep.OverlappingViewsAndRows:Sweep.BodiesWithAPromise)

function(add_rank_test name program)
  foreach(ranks ${ARGN})
    add_test(NAME mpi.${name}.on_${ranks} COMMAND ${PROJECT_SOURCE_DIR}/tests/mpi/launch ${ranks} $<TARGET_FILE:${program}>)
    set_tests_properties(mpi.${name}.on_${ranks} PROPERTIES PROCESSORS 2 ENVIRONMENT GTEST_FILTER=-${unshared})
  endforeach()
endfunction()

add_library(mpi_test_main OBJECT main.cpp)
target_compile_definitions(mpi_test_main PUBLIC SWELL_TEST_RANKS SWELL_LEAST_WORK=0 SWELL_CHECK_PARTS=1)
target_link_libraries(mpi_test_main PUBLIC Swell::mpi GTest::gtest)

add_executable(mpi_tests ../library/faces_test.cpp ../library/sweep_test.cpp ../spaces/spaces_test.cpp graph_test.cpp
  ranks_test.cpp)
target_compile_options(mpi_tests PRIVATE -O1 -ffp-contract=off -Wno-psabi)
target_link_libraries(mpi_tests PRIVATE mpi_test_main Swell::spaces GTest::gmock)
add_rank_test(suite mpi_tests 1 2 3 4 5 6 7)

if(TARGET swell_emulation)
  swell_emulate(emulated_rank_suite device_faces_test.cu)
  target_link_libraries(emulated_rank_suite PRIVATE mpi_test_main)
  add_executable(emulated_mpi_tests)
  target_link_libraries(emulated_mpi_tests PRIVATE emulated_rank_suite mpi_test_main)
  add_rank_test(emulated_faces emulated_mpi_tests 4)
endif()
