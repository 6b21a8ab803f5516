find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS CXX)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(PARASAIL_LIBRARY parasail REQUIRED)

swell_emulate(emulated_kernels ${PROJECT_SOURCE_DIR}/apps/minisweep/sweep.cu ${PROJECT_SOURCE_DIR}/apps/transport/grid_sweep.cu
  ${PROJECT_SOURCE_DIR}/apps/align/device.cu ${PROJECT_SOURCE_DIR}/apps/machine/probes.cu
  ${PROJECT_SOURCE_DIR}/apps/transport/mesh_sweep.cu)
target_link_libraries(emulated_kernels PUBLIC swell_app_common)
add_executable(swell_emulated)
target_link_libraries(swell_emulated PRIVATE swell_commands emulated_kernels)

set(programs block_lu conjugate_gradient matrix_product monte_carlo stencil)
list(TRANSFORM programs REPLACE .+ ${PROJECT_SOURCE_DIR}/examples/spaces/\\0.cpp)
swell_emulate(emulated_programs ${programs})
target_compile_definitions(emulated_programs PRIVATE SWELL_CHECK_PARTS=1)
add_executable(emulated_spaces ${PROJECT_SOURCE_DIR}/examples/spaces/main.cpp)
target_link_libraries(emulated_spaces PRIVATE emulated_programs Swell::spaces)

add_executable(app_tests align_test.cpp device_test.cpp eigen_test.cpp mesh_test.cpp minisweep_test.cpp solve_test.cpp
  transport_files_test.cpp transport_test.cpp tuning_test.cpp)
if(SWELL_BUILD_COMPILER)
  target_sources(app_tests PRIVATE wavebench_test.cpp)
endif()
target_link_libraries(app_tests PRIVATE
  swell_app_kernels swell_machine swell_tune swell_minisweep swell_transport swell_test_support GTest::gmock GTest::gtest_main Eigen3::Eigen HDF5::HDF5 pugixml::pugixml
  ${PARASAIL_LIBRARY})
target_compile_definitions(app_tests PRIVATE 
  SWELL_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" SWELL_EMULATED="$<TARGET_FILE:swell_emulated>"
  SWELL_SPACES="$<TARGET_FILE:spaces>" SWELL_EMULATED_SPACES="$<TARGET_FILE:emulated_spaces>")
if(SWELL_HAS_MPI)
  target_sources(app_tests PRIVATE ranks_test.cpp)
  target_compile_definitions(app_tests PRIVATE SWELL_HAS_MPI)
endif()
target_compile_options(app_tests PRIVATE -O0)
add_dependencies(app_tests swell_command swell_emulated spaces emulated_spaces)
gtest_discover_tests(app_tests TEST_PREFIX apps. PROPERTIES PROCESSORS 2)
