find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_executable(plan_tests kba_test.cpp plan_test.cpp pipeline_test.cpp sum_test.cpp)
target_include_directories(plan_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(plan_tests PRIVATE Swell::swell GTest::gtest_main ${RAPIDCHECK_LIBRARY})
gtest_discover_tests(plan_tests TEST_PREFIX plan. PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

add_executable(runtime_tests batch_test.cpp face_rules_test.cpp runtime_test.cpp)
target_link_libraries(runtime_tests PRIVATE Swell::swell GTest::gtest_main)
gtest_discover_tests(runtime_tests TEST_PREFIX runtime.)

# The library's lanes are as wide as the flags say, so the suite is built for each width. It runs once with the plans
# that users get, and once with the smallest tiles.
function(add_sweep_tests bytes)
  add_executable(sweep_tests_${bytes} faces_test.cpp sweep_test.cpp)
  target_compile_definitions(sweep_tests_${bytes} PRIVATE SWELL_LEAST_WORK=0)
  target_compile_options(sweep_tests_${bytes} PRIVATE -ffp-contract=off -Wno-psabi ${ARGN})
  target_link_libraries(sweep_tests_${bytes} PRIVATE Swell::swell GTest::gtest_main)
  foreach(stress 0 1)
    add_test(NAME sweep.${bytes}_bytes.stress_${stress} COMMAND sweep_tests_${bytes})
    set_tests_properties(sweep.${bytes}_bytes.stress_${stress} PROPERTIES
      ENVIRONMENT "SWELL_STRESS=${stress};SWELL_VECTOR_BYTES=${bytes};OMP_WAIT_POLICY=passive")
  endforeach()
endfunction()

include(CheckCXXSourceRuns)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" SWELL_RUNS_AVX2)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx512bw\"); }" SWELL_RUNS_AVX512)
if(SWELL_RUNS_AVX512)
  add_sweep_tests(64 -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()
if(SWELL_RUNS_AVX2 AND NOT (SWELL_ONE_VARIANT AND SWELL_RUNS_AVX512))
  add_sweep_tests(32 -mavx2)
endif()
if(NOT (SWELL_ONE_VARIANT AND SWELL_RUNS_AVX2))
  add_sweep_tests(16)
endif()
