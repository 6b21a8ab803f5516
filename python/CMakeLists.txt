find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(_core NO_EXTRAS core.cpp)
target_compile_definitions(_core PRIVATE SWELL_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE swell_align_lanes)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/swell)

if(SWELL_BUILD_TESTS)
  add_test(NAME python.installed_by_pip COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/run ${Python_EXECUTABLE})
  set_tests_properties(python.installed_by_pip PROPERTIES PROCESSORS 2)
endif()
