find_package(Clang 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ISL REQUIRED IMPORTED_TARGET isl)

# GCC 12 sees overlapping copies in `"text" + string` (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

add_library(swell_ir STATIC ir/substitute.cpp ir/value.cpp)
target_include_directories(swell_ir PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

add_library(swell_frontend STATIC
  frontend/annotations.cpp frontend/batches.cpp frontend/code_calls.cpp frontend/code_expressions.cpp
  frontend/code_variables.cpp frontend/code_vectors.cpp frontend/marks.cpp frontend/programs.cpp frontend/words.cpp
  frontend/directive.cpp frontend/finder.cpp frontend/frontend.cpp frontend/headers.cpp
  frontend/host_macros.cpp frontend/instances.cpp frontend/liveness.cpp frontend/lower_aggregates.cpp
  frontend/lower_calls.cpp
  frontend/lower_expressions.cpp frontend/lower_headers.cpp frontend/lower_loops.cpp frontend/lower_memory.cpp
  frontend/lower_nest.cpp frontend/lower_stand_ins.cpp
  frontend/lower_statements.cpp frontend/lower_variables.cpp frontend/recorder.cpp
  frontend/sites.cpp frontend/steering.cpp frontend/structure.cpp frontend/surroundings.cpp frontend/walk.cpp)
target_include_directories(swell_frontend SYSTEM PRIVATE ${CLANG_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_compile_definitions(swell_frontend PRIVATE
  SWELL_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_link_libraries(swell_frontend PUBLIC swell_ir PRIVATE clang-cpp LLVM)
# Clang's headers are most of the time that a build takes, and the time in this code is spent in Clang's library.
target_precompile_headers(swell_frontend PRIVATE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/Lex/Preprocessor.h>)
target_compile_options(swell_frontend PRIVATE -O1)
# GCC 12 sees a null `this` in the lazy pointers of those headers.
target_compile_options(swell_frontend PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)

add_library(swell_passes STATIC
  passes/algebra.cpp passes/analyse.cpp passes/arrays.cpp passes/borders.cpp passes/checks.cpp passes/clamps.cpp
  passes/dependences.cpp passes/drafts.cpp passes/guards.cpp passes/inductions.cpp passes/lanes.cpp passes/latency.cpp
  passes/polyhedra.cpp passes/polynomial.cpp passes/rings.cpp passes/scalars.cpp passes/scans.cpp passes/searches.cpp passes/slices.cpp
  passes/space.cpp passes/updates.cpp passes/variants.cpp passes/windows.cpp)
target_link_libraries(swell_passes PUBLIC swell_ir PRIVATE PkgConfig::ISL fmt::fmt)

add_library(swell_diag STATIC diag/diag.cpp diag/wording.cpp)
target_link_libraries(swell_diag PUBLIC swell_ir PRIVATE fmt::fmt)

add_library(swell_emit STATIC
  emit/batch.cpp emit/cell.cpp
  emit/emit.cpp emit/entry.cpp emit/folds.cpp emit/inspectors.cpp emit/invariants.cpp emit/lane_cell.cpp
  emit/lane_function.cpp emit/printer.cpp emit/program.cpp emit/regions.cpp
  emit/kernels.cpp emit/target_cuda.cpp emit/target_openacc.cpp emit/scans.cpp
  emit/searches.cpp emit/slices.cpp emit/target_cpu.cpp emit/target_openmp.cpp emit/variables.cpp)
target_link_libraries(swell_emit PUBLIC swell_ir PRIVATE swell_diag fmt::fmt)

add_executable(swell-translate translate/main.cpp translate/translate.cpp)
target_link_libraries(swell-translate PRIVATE swell_frontend swell_passes swell_emit swell_diag CLI11::CLI11)
set_target_properties(swell-translate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/swell)
install(TARGETS swell-translate RUNTIME DESTINATION libexec/swell)

add_subdirectory(driver)
add_dependencies(swellcc swell swell_cuda swell-translate)
add_dependencies(swellcxx swell swell_cuda swell-translate)
