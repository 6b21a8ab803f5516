cmake_minimum_required(VERSION 3.25)
project(Swell VERSION 0.1.0 DESCRIPTION "Wavefront parallelism for C and C++" LANGUAGES C CXX)

option(SWELL_BUILD_COMPILER "Build swellcc and swellc++ (needs Clang 19 and isl)" ON)
option(SWELL_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SWELL_ONE_VARIANT "Build the library's tests for this machine's vector width only" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wshadow)
# Clang reports the deprecated call within libstdc++ 12's own stable_sort. GCC builds still check Swell's code.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>)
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
  block()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)
    set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # LLVM may be where the loader does not look.
    add_subdirectory(compiler)
  endblock()
endif()
include(cmake/SwellWavefronts.cmake)
include(cmake/Package.cmake)
if(SWELL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  if(SWELL_BUILD_COMPILER)
    include(cmake/SwellObject.cmake)
    add_subdirectory(bench)
  endif()
endif()
