# The files through which other projects find Swell, in an install or in the build tree. None holds the install's path.
include(CMakePackageConfigHelpers)

set(package lib/cmake/Swell)
configure_file(cmake/SwellConfig.cmake ${package}/SwellConfig.cmake @ONLY)
configure_file(cmake/SwellWavefronts.cmake ${package}/SwellWavefronts.cmake COPYONLY)
write_basic_package_version_file(${package}/SwellConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/SwellWavefronts.cmake ${PROJECT_BINARY_DIR}/${package}/SwellConfig.cmake
  ${PROJECT_BINARY_DIR}/${package}/SwellConfigVersion.cmake
  DESTINATION ${package} COMPONENT library)

export(EXPORT SwellLibrary NAMESPACE Swell:: FILE ${package}/SwellLibrary.cmake)
install(EXPORT SwellLibrary NAMESPACE Swell:: DESTINATION ${package} COMPONENT library)
export(EXPORT SwellMpi NAMESPACE Swell:: FILE ${package}/SwellMpi.cmake)
install(EXPORT SwellMpi NAMESPACE Swell:: DESTINATION ${package} COMPONENT library)
if(SWELL_BUILD_COMPILER)
  export(EXPORT SwellCompiler NAMESPACE Swell:: FILE ${package}/SwellCompiler.cmake)
  install(EXPORT SwellCompiler NAMESPACE Swell:: DESTINATION ${package} COMPONENT compiler)
endif()

configure_file(cmake/swell.pc.in lib/pkgconfig/swell.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/swell.pc DESTINATION lib/pkgconfig COMPONENT library)
