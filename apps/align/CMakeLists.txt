# The library's alignment for every vector width, which the command and the Python package share.
add_library(swell_align_lanes STATIC)
set_target_properties(swell_align_lanes PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(swell_align_lanes INTERFACE ..)
target_link_libraries(swell_align_lanes PUBLIC Swell::swell)
swell_add_variants(swell_align_lanes lanes.cpp)
