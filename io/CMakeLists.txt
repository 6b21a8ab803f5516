find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS CXX)
find_package(pugixml REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_library(HTS_LIBRARY hts REQUIRED)

add_library(swell_io STATIC array_file.cpp cross_sections.cpp gmsh.cpp matrix_market.cpp
  score_table.cpp sequences.cpp text.cpp xdmf.cpp)
target_include_directories(swell_io PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(swell_io PUBLIC fmt::fmt Swell::swell PRIVATE Boost::headers HDF5::HDF5 OpenMP::OpenMP_CXX
  pugixml::pugixml ZLIB::ZLIB ${HTS_LIBRARY})
