find_package(Boost REQUIRED COMPONENTS context)

add_library(swell_emulation STATIC emulation/memory.cpp emulation/threads.cpp
  ${PROJECT_SOURCE_DIR}/src/cuda/regions.cpp ${PROJECT_SOURCE_DIR}/src/cuda/runtime.cpp
  ${PROJECT_SOURCE_DIR}/src/cuda/graph_plan.cpp ${PROJECT_SOURCE_DIR}/src/cuda/timeline.cpp ${PROJECT_SOURCE_DIR}/src/cuda/transfers.cpp)
target_include_directories(swell_emulation PUBLIC emulation PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(swell_emulation PUBLIC Swell::swell PRIVATE Boost::context)

# swell_emulate(<target> <source>...) builds CUDA sources as C++ objects for the emulation.
function(swell_emulate target)
  set(wrappers)
  foreach(source ${ARGN})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM name)
    list(APPEND wrappers ${CMAKE_CURRENT_BINARY_DIR}/emulated_${name}.cpp)
    file(CONFIGURE OUTPUT emulated_${name}.cpp CONTENT "#include <cuda_runtime.h>\n#include \"${source}\"\n")
  endforeach()
  add_library(${target} OBJECT ${wrappers})
  target_compile_options(${target} PRIVATE -O1 -ffp-contract=off -Wno-unknown-pragmas -Wno-psabi)
  target_link_libraries(${target} PUBLIC swell_emulation)
endfunction()

set(suite cells_test.cu faces_test.cu graph_test.cu)
swell_emulate(emulated_suite ${suite})
add_executable(emulated_tests)
target_link_libraries(emulated_tests PRIVATE emulated_suite GTest::gtest_main)
gtest_discover_tests(emulated_tests TEST_PREFIX emulated.)

if(CMAKE_CUDA_COMPILER)
  add_executable(cuda_tests main.cpp ${suite})
  target_compile_options(cuda_tests PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-ffp-contract=off,-O1>")
  target_link_libraries(cuda_tests PRIVATE Swell::cuda GTest::gtest)
  add_test(NAME cuda.suite COMMAND cuda_tests)
  set_tests_properties(cuda.suite PROPERTIES SKIP_RETURN_CODE 77)
endif()
