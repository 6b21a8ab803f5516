find_package(CLI11 REQUIRED)
find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/SwellVariants.cmake)

add_library(swell_app_common STATIC common/linear.cpp common/memory.cpp common/ranks.cpp)
target_include_directories(swell_app_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(swell_app_common PUBLIC Swell::mpi fmt::fmt)

add_library(swell_minisweep STATIC minisweep/problem.cpp)
target_link_libraries(swell_minisweep PUBLIC swell_app_common)
swell_add_variants(swell_minisweep minisweep/sweep.cpp)

add_library(swell_transport STATIC
  transport/acceleration.cpp
  transport/checkpoint.cpp
  transport/convergence.cpp
  transport/emission.cpp
  transport/grid.cpp
  transport/grid_diffusion.cpp
  transport/input.cpp
  transport/input_materials.cpp
  transport/input_mesh.cpp
  transport/input_values.cpp
  transport/krylov.cpp
  transport/lattice.cpp
  transport/mesh.cpp
  transport/mesh_diffusion.cpp
  transport/mesh_schedule.cpp
  transport/mesh_space.cpp
  transport/multigrid.cpp
  transport/positivity.cpp
  transport/problem.cpp
  transport/quadrature.cpp
  transport/report.cpp
  transport/solver.cpp
  transport/tallies.cpp)
target_link_libraries(swell_transport
  PUBLIC swell_app_common swell_io nlohmann_json::nlohmann_json
  PRIVATE Boost::headers Eigen3::Eigen ${METIS_LIBRARY})
swell_add_variants(swell_transport transport/grid_sweep.cpp)
swell_add_variants(swell_transport transport/mesh_sweep.cpp)

add_library(swell_solve STATIC solve/gmres.cpp solve/input.cpp solve/methods.cpp)
target_link_libraries(swell_solve PUBLIC swell_app_common swell_io PRIVATE Eigen3::Eigen)

add_library(swell_align STATIC align/device.cpp)
target_link_libraries(swell_align PUBLIC swell_app_common)
swell_add_variants(swell_align align/lanes.cpp)

add_library(swell_align_files STATIC align/formats.cpp align/search.cpp align/statistics.cpp)
target_link_libraries(swell_align_files PUBLIC swell_align swell_io PRIVATE Boost::headers)

add_subdirectory(wavebench)

# The command without its GPU kernels, which the tests also link against an emulation.
add_library(swell_commands OBJECT main.cpp align/command.cpp minisweep/command.cpp solve/command.cpp transport/command.cpp)
target_compile_definitions(swell_commands PRIVATE SWELL_VERSION="${PROJECT_VERSION}")
target_link_libraries(swell_commands
  PUBLIC swell_align_files swell_minisweep swell_solve swell_transport swell_wavebench PRIVATE CLI11::CLI11)

if(CMAKE_CUDA_COMPILER)
  add_library(swell_app_kernels OBJECT align/device.cu minisweep/sweep.cu transport/grid_sweep.cu transport/mesh_sweep.cu)
else()
  add_library(swell_app_kernels OBJECT no_cuda.cpp)
endif()
target_link_libraries(swell_app_kernels PUBLIC swell_app_common Swell::cuda)

add_executable(swell_command)
set_target_properties(swell_command PROPERTIES OUTPUT_NAME swell RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(swell_command PRIVATE swell_commands swell_app_kernels ${SWELL_WAVEBENCH_KERNELS})
add_dependencies(swell_command swell_wavebench_kernels)
install(TARGETS swell_command DESTINATION bin COMPONENT applications)
