find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)
if(SWELL_BUILD_COMPILER)
  add_subdirectory(fuzz)
  add_subdirectory(driver)
endif()
