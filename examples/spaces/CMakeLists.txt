# One program for cores, ranks and, if there is nvcc, GPUs. tests/apps/spaces_test.cpp runs it under each mapping.
set(programs block_lu.cpp conjugate_gradient.cpp matrix_product.cpp monte_carlo.cpp stencil.cpp)
add_executable(spaces main.cpp ${programs})
target_link_libraries(spaces PRIVATE Swell::spaces)
target_compile_options(spaces PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-march=native)
if(CMAKE_CUDA_COMPILER)
  set_source_files_properties(${programs} PROPERTIES LANGUAGE CUDA)
  target_link_libraries(spaces PRIVATE Swell::cuda)
endif()
