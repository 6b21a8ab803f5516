find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

add_library(swell STATIC
  cpu/abi.cpp
  cpu/blocks.cpp
  cpu/pipeline.cpp
  cpu/staging.cpp
  cpu/strip.cpp
  cpu/transpose.cpp
  cpu/windows.cpp
  machine/machine.cpp
  plan/cost.cpp
  plan/dependences.cpp
  plan/plan.cpp
  plan/simulate.cpp)
add_library(Swell::swell ALIAS swell)
set_target_properties(swell PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(swell
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(swell SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_compile_features(swell PUBLIC cxx_std_20)
# Highway is used as headers alone, and only for the three vector widths that lanes run at.
target_compile_definitions(swell PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_AVX3_DL)")
set_source_files_properties(cpu/transpose.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The library opens no parallel region itself, so it works with the OpenMP runtime of the user's compiler.
target_link_libraries(swell PUBLIC OpenMP::OpenMP_CXX)

install(TARGETS swell ARCHIVE DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/swell DESTINATION include)
