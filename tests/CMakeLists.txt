find_package(GTest REQUIRED)
include(GoogleTest)

if(SWELL_BUILD_COMPILER)
  add_subdirectory(driver)
endif()
