# Swell's own parsers under libFuzzer, for a moment each. CONTRIBUTING.md says how to run them for longer.
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(HTS_LIBRARY hts REQUIRED)

set(sources apps/trace/picture.cpp apps/trace/summary.cpp apps/trace/timeline.cpp compiler/frontend/directive.cpp
  compiler/frontend/words.cpp io/gmsh.cpp io/matrix_market.cpp io/score_table.cpp io/sequences.cpp io/text.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(fuzz_parsers fuzz.cpp ${sources})
target_include_directories(fuzz_parsers PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/compiler)
target_compile_options(fuzz_parsers PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_parsers PRIVATE Swell::swell fmt::fmt pugixml::pugixml ZLIB::ZLIB ${HTS_LIBRARY})

file(GLOB parsers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(parser ${parsers})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${parser})
  add_test(NAME parsers.${parser}
    COMMAND fuzz_parsers -seed=1 -runs=5000 ${parser} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${parser})
  set_tests_properties(parsers.${parser} PROPERTIES ENVIRONMENT SWELL_PARSER=${parser})
endforeach()
