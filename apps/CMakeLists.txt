find_package(CLI11 REQUIRED)
find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(HWLOC_LIBRARY hwloc REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)

add_library(swell_app_common STATIC common/linear.cpp common/memory.cpp common/ranks.cpp)
target_include_directories(swell_app_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(swell_app_common PUBLIC Swell::mpi fmt::fmt)

add_library(swell_minisweep STATIC minisweep/problem.cpp)
target_link_libraries(swell_minisweep PUBLIC swell_app_common)
swell_add_variants(swell_minisweep minisweep/sweep.cpp swell_app_common)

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
swell_add_variants(swell_transport transport/grid_sweep.cpp swell_app_common)
swell_add_variants(swell_transport transport/mesh_sweep.cpp swell_app_common)

add_library(swell_solve STATIC solve/gmres.cpp solve/input.cpp solve/methods.cpp)
target_link_libraries(swell_solve PUBLIC swell_app_common swell_io PRIVATE Eigen3::Eigen)

add_library(swell_align STATIC align/device.cpp)
target_link_libraries(swell_align PUBLIC swell_align_lanes swell_app_common)

add_library(swell_align_files STATIC align/formats.cpp align/search.cpp align/statistics.cpp)
target_link_libraries(swell_align_files PUBLIC swell_align swell_io PRIVATE Boost::headers)

add_subdirectory(wavebench)

add_library(swell_machine STATIC machine/measure.cpp machine/topology.cpp)
target_link_libraries(swell_machine PUBLIC swell_app_common PRIVATE ${HWLOC_LIBRARY})
swell_add_variants(swell_machine machine/probes.cpp swell_app_common)

add_library(swell_tune STATIC trace/picture.cpp trace/summary.cpp trace/timeline.cpp tune/counters.cpp tune/diagnosis.cpp
  tune/run.cpp tune/search.cpp)
target_link_libraries(swell_tune PUBLIC swell_app_common PRIVATE Boost::headers nlohmann_json::nlohmann_json pugixml::pugixml)

# The command without its GPU kernels, which the tests also link against an emulation.
add_library(swell_commands OBJECT main.cpp align/command.cpp machine/command.cpp minisweep/command.cpp
  solve/command.cpp trace/command.cpp transport/command.cpp tune/command.cpp)
target_compile_definitions(swell_commands PRIVATE SWELL_VERSION="${PROJECT_VERSION}")
target_link_libraries(swell_commands
  PUBLIC swell_align_files swell_machine swell_minisweep swell_solve swell_transport swell_tune swell_wavebench
  PRIVATE CLI11::CLI11)

if(CMAKE_CUDA_COMPILER)
  add_library(swell_app_kernels OBJECT align/device.cu machine/probes.cu minisweep/sweep.cu transport/grid_sweep.cu
    transport/mesh_sweep.cu)
else()
  add_library(swell_app_kernels OBJECT no_cuda.cpp)
endif()
target_link_libraries(swell_app_kernels PUBLIC swell_app_common Swell::cuda)

add_executable(swell_command)
set_target_properties(swell_command PROPERTIES OUTPUT_NAME swell RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(swell_command PRIVATE swell_commands swell_app_kernels ${SWELL_WAVEBENCH_KERNELS})
add_dependencies(swell_command swell_wavebench_kernels)
install(TARGETS swell_command DESTINATION bin COMPONENT applications)

# Without it, `swell tune` says nothing of imbalance.
include(CheckFunctionExists)
check_function_exists(_dl_find_object SWELL_HAS_FIND_OBJECT)
if(SWELL_HAS_FIND_OBJECT)
  add_library(swell-sampler MODULE tune/sampler.c)
  set_target_properties(swell-sampler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/swell UNITY_BUILD OFF)
  add_dependencies(swell_command swell-sampler)
  install(TARGETS swell-sampler DESTINATION libexec/swell COMPONENT applications)
endif()
