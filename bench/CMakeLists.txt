find_package(OpenMP REQUIRED COMPONENTS C)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)

# Every contender gets the same flags. Aligned loops keep code placement from deciding the smallest sizes.
set(flags -O3 -march=native -ffp-contract=off -falign-functions=64 -falign-loops=32)
swell_object(directive directive loops.c ${flags} -DKERNELS=directive_kernels)
swell_object(batches batches batches.c ${flags})
set_source_files_properties(loops.c PROPERTIES COMPILE_OPTIONS "-DKERNELS=serial_kernels;-Wno-unknown-pragmas")

add_executable(swell-bench library.cpp loops.c main.cpp ordered.c problem.cpp tiled.cpp ${batches} ${directive})
target_compile_options(swell-bench PRIVATE ${flags})
target_link_libraries(swell-bench PRIVATE Swell::swell OpenMP::OpenMP_C fmt::fmt CLI11::CLI11)

if(SWELL_BUILD_APPS)
  add_subdirectory(gpu)
endif()

if(SWELL_BUILD_APPS AND SWELL_HAS_MPI)
  add_executable(swell-scaling scaling.cpp)
  target_link_libraries(swell-scaling PRIVATE swell_minisweep swell_app_kernels)
endif()
