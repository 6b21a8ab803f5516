add_executable(driver_tests
  build_test.cpp command_line_test.cpp commands_test.cpp failure_test.cpp output_test.cpp prefilter_test.cpp)
target_link_libraries(driver_tests PRIVATE swell_driver swell_test_support GTest::gmock GTest::gtest_main)
# The time goes to the compilers that these tests run; optimising the tests would only slow the build.
target_compile_options(driver_tests PRIVATE -O0)
add_dependencies(driver_tests swellcc swellcxx)
gtest_discover_tests(driver_tests TEST_PREFIX driver. NO_PRETTY_VALUES)
