add_executable(compiler_tests
  batches_test.cpp devices_test.cpp diagnostics_test.cpp indices_test.cpp lookalikes_test.cpp modes_test.cpp nests.cpp nests_test.cpp
  rows_test.cpp sources_test.cpp trellis_test.cpp)
target_compile_definitions(compiler_tests PRIVATE
  SWELL_TRELLIS="${PROJECT_SOURCE_DIR}/examples/trellis" SWELL_TRELLIS_SERIAL="$<TARGET_FILE:trellis_serial>")
target_link_libraries(compiler_tests PRIVATE swell_test_support GTest::gmock GTest::gtest_main)
target_compile_options(compiler_tests PRIVATE -O0)
add_dependencies(compiler_tests swellcc swellcxx swell_emulation trellis_serial)
gtest_discover_tests(compiler_tests TEST_PREFIX compiler. NO_PRETTY_VALUES)
