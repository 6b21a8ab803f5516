find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

add_library(swell STATIC
  align/box_sweep.cpp
  align/fronts.cpp
  align/letters.cpp
  align/one_pair.cpp
  align/schedule.cpp
  align/tables.cpp
  align/windows.cpp
  c/cells.cpp
  c/solvers.cpp
  c/status.cpp
  core/buffer.cpp
  core/graph.cpp
  core/reproducible_sum.cpp
  cpu/abi.cpp
  cpu/batch.cpp
  cpu/blocks.cpp
  cpu/choices.cpp
  cpu/face_team.cpp
  cpu/gate.cpp
  cpu/graph_team.cpp
  cpu/index_copy.cpp
  cpu/inspected_loop.cpp
  cpu/inspection.cpp
  cpu/pipeline.cpp
  cpu/regions.cpp
  cpu/rim.cpp
  cpu/shuffle.cpp
  cpu/staging.cpp
  cpu/strip.cpp
  cpu/survey.cpp
  cpu/terms.cpp
  cpu/transpose.cpp
  cpu/worker.cpp
  io/output_file.cpp
  io/toml.cpp
  machine/files.cpp
  machine/limits.cpp
  machine/machine.cpp
  machine/mapping.cpp
  plan/column_plan.cpp
  plan/cost.cpp
  plan/dependences.cpp
  plan/face_plan.cpp
  plan/graph_plan.cpp
  plan/kba_plan.cpp
  plan/plan.cpp
  plan/rank_grid.cpp
  plan/simulate.cpp
  plan/strip_plan.cpp
  plan/task_packer.cpp
  plan/windows.cpp
  sparse/factorisation.cpp
  sparse/row_sweep.cpp
  sparse/slices.cpp
  trace/trace.cpp)
add_library(Swell::swell ALIAS swell)
set_target_properties(swell PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(swell
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# These three are used as headers alone, so a program needs no further library.
target_include_directories(swell SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR} ${TOML_INCLUDE_DIR} ${JSON_INCLUDE_DIR})
target_compile_features(swell PUBLIC cxx_std_20)
# Only the three vector widths that lanes run at.
target_compile_definitions(swell PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_AVX3_DL)")
# A row gives the same bits on the lanes as alone.
target_compile_options(swell PRIVATE -ffp-contract=off)
set_source_files_properties(cpu/transpose.cpp io/toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Only the C interface opens parallel regions here, so the rest works with the OpenMP runtime of the user's compiler.
# Flags serve a project in any language, where an OpenMP target exists only for the languages that it has enabled.
target_compile_options(swell PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fopenmp> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
target_link_libraries(swell INTERFACE -fopenmp $<$<NOT:$<LINK_LANGUAGE:CXX>>:stdc++$<SEMICOLON>m>)

# What generated code needs: the library at link time, without its demands on how the sources are compiled.
add_library(swell_runtime INTERFACE)
add_library(Swell::runtime ALIAS swell_runtime)
set_target_properties(swell_runtime PROPERTIES EXPORT_NAME runtime)
target_link_libraries(swell_runtime INTERFACE $<LINK_ONLY:Swell::swell>)

# The GPU's memory and launches. Without a CUDA compiler, it says that there is no device.
add_library(swell_cuda STATIC cuda/graph_plan.cpp cuda/regions.cpp cuda/transfers.cpp
  $<IF:$<BOOL:${CMAKE_CUDA_COMPILER}>,cuda/runtime.cpp$<SEMICOLON>cuda/timeline.cpp,cuda/absent.cpp>)
add_library(Swell::cuda ALIAS swell_cuda)
set_target_properties(swell_cuda PROPERTIES
  EXPORT_NAME cuda POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(swell_cuda PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(swell_cuda PUBLIC Swell::swell)
if(CMAKE_CUDA_COMPILER)
  find_package(CUDAToolkit REQUIRED)
  # A client that uses it has enabled CUDA itself, and so links CUDA's runtime.
  target_link_libraries(swell_cuda PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
  target_compile_options(swell_cuda INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
endif()

# Ranks and their messages. Without MPI, there is only the one process.
add_library(swell_mpi STATIC mpi/cell_stages.cpp mpi/communicator.cpp mpi/distributed.cpp mpi/face_stages.cpp
  mpi/graph_stages.cpp mpi/partition.cpp mpi/routes.cpp mpi/timeline.cpp $<IF:$<BOOL:${SWELL_HAS_MPI}>,mpi/runtime.cpp,mpi/absent.cpp>)
add_library(Swell::mpi ALIAS swell_mpi)
set_target_properties(swell_mpi PROPERTIES
  EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(swell_mpi PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(swell_mpi PUBLIC Swell::swell $<$<BOOL:${SWELL_HAS_MPI}>:MPI::MPI_CXX>)

# Tasks in logical spaces. A program that nvcc compiles also links Swell::cuda.
add_library(swell_spaces STATIC spaces/array.cpp spaces/levels.cpp spaces/region.cpp spaces/space.cpp spaces/step.cpp
  spaces/work.cpp)
add_library(Swell::spaces ALIAS swell_spaces)
set_target_properties(swell_spaces PROPERTIES
  EXPORT_NAME spaces POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(swell_spaces PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(swell_spaces PUBLIC Swell::mpi)

install(TARGETS swell_mpi swell_spaces EXPORT SwellMpi ARCHIVE DESTINATION lib COMPONENT library)
install(TARGETS swell swell_cuda swell_runtime EXPORT SwellLibrary ARCHIVE DESTINATION lib COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/swell DESTINATION include COMPONENT library)
