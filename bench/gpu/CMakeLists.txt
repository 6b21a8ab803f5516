# The kit for `make gpu-check`, built twice: for the emulation, where a test runs it, and with nvcc.
set(examples ../../examples/trellis)
# The kit runs on another machine, so it assumes no instruction set, and no MPI.
set(portable -O3 -ffp-contract=off)
swell_object(on_cpu on_cpu ../loops.c ${portable} -DKERNELS=directive_kernels)
add_library(gpu_bench_host OBJECT cells.cpp faces.cpp main.cpp search.cpp ../loops.c ../problem.cpp
  ${PROJECT_SOURCE_DIR}/src/mpi/absent.cpp)
target_include_directories(gpu_bench_host PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(gpu_bench_host INTERFACE LINKER:--as-needed)
target_compile_definitions(gpu_bench_host PRIVATE KERNELS=serial_kernels)
target_compile_options(gpu_bench_host PRIVATE ${portable} -Wno-unknown-pragmas)
target_link_libraries(gpu_bench_host PUBLIC swell_align swell_minisweep CLI11::CLI11)
add_custom_target(gpu_bench_on_cpu DEPENDS ${on_cpu})

# `kernels` makes an object library of CUDA sources.
function(add_kit kit kernels runtime app_kernels suite)
  set(target --swell-target=cuda)
  swell_object(loops ${kit}_loops ../loops.c ${target} ${portable} -DKERNELS=gpu_directive_kernels)
  swell_object(minisweep ${kit}_minisweep minisweep.c ${target} -O3 -ffp-contract=fast)
  cmake_language(CALL ${kernels} ${kit}_exact baseline.cu library.cu)
  cmake_language(CALL ${kernels} ${kit}_fused baseline_minisweep.cu)
  cmake_language(CALL ${kernels} ${kit}_trellis trellis.cu)
  add_executable(${kit}_bench ${on_cpu} ${loops} ${minisweep})
  add_dependencies(${kit}_bench gpu_bench_on_cpu)
  target_link_libraries(${kit}_bench PRIVATE gpu_bench_host ${kit}_exact ${kit}_fused ${app_kernels})

  set(objects)
  foreach(name main particles search tracking)
    swell_object(object ${kit}_${name} ${examples}/${name}.c ${target} ${portable})
    list(APPEND objects ${object})
  endforeach()
  add_executable(${kit}_trellis_directives ${objects})
  set_target_properties(${kit}_trellis_directives PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${kit}_trellis_directives PRIVATE ${runtime})
  add_executable(${kit}_trellis_hand ${examples}/main.c)
  target_compile_options(${kit}_trellis_hand PRIVATE -Wno-unknown-pragmas)
  target_link_libraries(${kit}_trellis_hand PRIVATE ${kit}_trellis)
  foreach(objects exact fused trellis)
    target_link_libraries(${kit}_${objects} PUBLIC ${runtime} swell_app_common)
  endforeach()

  set(folder ${PROJECT_BINARY_DIR}/${kit})
  add_custom_command(OUTPUT ${folder}/run
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pack.sh ${folder} suite=$<TARGET_FILE:${suite}> bench=$<TARGET_FILE:${kit}_bench>
      trellis_serial=$<TARGET_FILE:trellis_serial> trellis_hand=$<TARGET_FILE:${kit}_trellis_hand>
      trellis_directives=$<TARGET_FILE:${kit}_trellis_directives>
    DEPENDS pack.sh run.sh ${suite} ${kit}_bench trellis_serial ${kit}_trellis_hand ${kit}_trellis_directives)
  add_custom_target(${kit} ALL DEPENDS ${folder}/run)
endfunction()

block()
  set(SWELL_OBJECT_ENVIRONMENT SWELL_NVCC='${PROJECT_SOURCE_DIR}/tests/cuda/emulation/nvcc')
  add_kit(emulated-kit swell_emulate swell_emulation emulated_kernels emulated_tests)
endblock()
add_test(NAME emulated.gpu_check COMMAND ${PROJECT_BINARY_DIR}/emulated-kit/run 2 --side 70 --cube 3 --pairs 3 --targets 40 --rounds 2)
set_tests_properties(emulated.gpu_check PROPERTIES ENVIRONMENT GTEST_FILTER=Cells.InTwo*)

function(add_cuda_objects target)
  add_library(${target} OBJECT ${ARGN})
  if(NOT target MATCHES fused)
    target_compile_options(${target} PRIVATE -fmad=false)
  endif()
endfunction()

if(CMAKE_CUDA_COMPILER)
  add_kit(gpu-kit add_cuda_objects Swell::cuda swell_app_kernels cuda_tests)
endif()
