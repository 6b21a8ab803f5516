add_executable(project_tests layers_test.cpp install_test.cpp)
target_link_libraries(project_tests PRIVATE swell_test_support GTest::gmock GTest::gtest_main)
target_compile_definitions(project_tests PRIVATE
  SWELL_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" SWELL_BUILD_FOLDER="${PROJECT_BINARY_DIR}" CMAKE="${CMAKE_COMMAND}"
  CPACK="${CMAKE_CPACK_COMMAND}")
target_compile_options(project_tests PRIVATE -O0)
add_dependencies(project_tests swellcc swellcxx swell_spaces)
if(SWELL_BUILD_APPS)
  add_dependencies(project_tests swell_command swell_man_pages)
endif()
gtest_discover_tests(project_tests TEST_PREFIX project.)
target_compile_definitions(project_tests PRIVATE SWELL_HAS_MPI=$<BOOL:${SWELL_HAS_MPI}>)
