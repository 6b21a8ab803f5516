cmake_minimum_required(VERSION 3.25)
project(Swell VERSION 0.1.0 DESCRIPTION "Wavefront parallelism for C and C++" LANGUAGES C CXX)

option(SWELL_BUILD_COMPILER "Build swellcc and swellc++ (needs Clang 19 and isl)" ON)
option(SWELL_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wshadow)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# The build tree has the shape of an install, so the driver finds its parts the same way in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/swell ${PROJECT_BINARY_DIR}/include/swell SYMBOLIC)

add_subdirectory(src)
if(SWELL_BUILD_COMPILER)
  add_subdirectory(compiler)
endif()
if(SWELL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(SWELL_BUILD_COMPILER)
    include(cmake/SwellObject.cmake)
    add_subdirectory(bench)
  endif()
endif()
